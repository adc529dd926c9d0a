from lib import style
from lib.publish import game


def test_the_readers_score_is_kept_beside_the_judges(chromium, monkeypatch):
    shown, title = [], '<img src=x onerror="alert(1)"> & Co'
    monkeypatch.setattr(game, "display", shown.append)
    rounds = [
        game.Round(name, [style.panels(1)[0] for _ in "ab"], real, judge_is_right)
        for name, real, judge_is_right in [(title, 1, True), ("B", 0, False), ("C", 0, False)]
    ]
    game.game(rounds, "A caption.")
    tab = chromium.new_page()
    tab.set_content(shown[0].data)

    def pick(side):
        tab.locator(".pair button:visible").nth(side).click()
        return tab.locator(".answer:visible").inner_text()

    assert tab.inner_text("figure").split("\n\n")[0] == f"{title} (1 of 3). Which is real?"
    assert "second" not in tab.inner_text("figure")
    first = "Wrong. The real one is the second, and the judge picked it. You have 0 of 1, and"
    assert pick(0) == pick(1) == f"{first} the judge has 1."  # a second try does not count
    for _ in range(2):
        tab.get_by_role("button", name="Next pair").click()
        told = pick(0)
    assert told.startswith("Right. The real one is the first, and the judge was fooled.")
    assert told.endswith("You have 2 of 3, and the judge has 1.")

    tab.keyboard.press("Enter")  # Play again
    assert pick(1).endswith("You have 1 of 1, and the judge has 1.")
    tab.emulate_media(media="print")
    assert tab.inner_text("figcaption") == "A caption. Here it is the second."
