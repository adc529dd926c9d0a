"""A game of picking the real one of two figures, which needs no kernel and no network."""

import html
from collections.abc import Sequence
from typing import NamedTuple

from IPython.display import HTML, display
from matplotlib.figure import Figure

from lib.publish.pictures import embedded

_STYLE = """<style>
.game .round:not(.on), .game .round:not(.over) :is(.answer, .next), .game .printed { display: none }
.game .pair { display: flex; gap: .6rem; margin: .4rem 0 }
.game .pair button { flex: 1; min-width: 0; padding: 0; cursor: pointer; background: white;
  border: 3px solid #ddd; border-radius: 8px }
.game .pair img { width: 100%; display: block }
.game .round:not(.over) .pair button:is(:hover, :focus-visible) { border-color: #6A3D9A }
.game .over .pair button { cursor: default; opacity: .55 }
.game .over .pair button[value="1"] { border-color: #009E73; opacity: 1 }
.game .round p { margin: .3rem 0; text-align: left }
.game .next { padding: .3rem 1rem; margin: .3rem 0; display: block; cursor: pointer; font: inherit;
  color: white; background: #6A3D9A; border: 0; border-radius: 6px }
@media (max-width: 500px) { .game .pair { flex-direction: column } }
@media print { .game .printed { display: inline } }
</style>"""

_PICK = """
const round = this.closest('.round'), game = this.closest('.game');
if (round.classList.contains('over')) return;
round.classList.add('over');
round.dataset.reader = this.value;
const over = [...game.querySelectorAll('.over')];
const right = who => over.filter(one => one.dataset[who] == 1).length;
round.querySelector('.answer').textContent = (this.value == 1 ? 'Right. ' : 'Wrong. ') +
  round.dataset.told + ` You have ${right('reader')} of ${over.length}, and the judge has ` +
  `${right('judge')}.`;
round.querySelector('.next').focus({preventScroll: true});
"""

_NEXT = """
const rounds = [...this.closest('.game').querySelectorAll('.round')];
const now = rounds.indexOf(this.closest('.round')), next = rounds[(now + 1) % rounds.length];
if (next == rounds[0]) rounds.forEach(one => one.classList.remove('over'));
rounds[now].classList.remove('on');
next.classList.add('on');
next.querySelector('p').focus({preventScroll: true});
"""

_SIDES = ("first", "second")


class Round(NamedTuple):
    """Two figures, and which of them is real: 0 for the first and 1 for the second."""

    title: str
    figures: Sequence[Figure]
    real: int
    judge_is_right: bool


def game(rounds: Sequence[Round], caption: str) -> None:
    """Print one round at a time, and keep the reader's score beside a judge's.

    On paper there is only the first round, with its answer under the caption.
    """
    body = "".join(_round(one, k + 1, len(rounds)) for k, one in enumerate(rounds))
    answer = f'<span class="printed"> Here it is the {_SIDES[rounds[0].real]}.</span>'
    display(
        HTML(
            f'<figure class="plate game tex2jax_ignore mathjax_ignore">{_STYLE}{body}'
            f"<figcaption>{html.escape(caption)}{answer}</figcaption></figure>"
        )
    )


def _round(one: Round, number: int, of: int) -> str:
    title = html.escape(one.title)
    buttons = "".join(
        f'<button type="button" value="{int(side == one.real)}" onclick="{html.escape(_PICK)}">'
        f'<img src="{embedded(figure)}" alt="{title}: the {_SIDES[side]} map"></button>'
        for side, figure in enumerate(one.figures)
    )
    judged = "picked it" if one.judge_is_right else "was fooled"
    told = f"The real one is the {_SIDES[one.real]}, and the judge {judged}."
    return (
        f'<div class="round{" on" * (number == 1)}" data-judge="{int(one.judge_is_right)}" '
        f'data-told="{told}"><p tabindex="-1"><b>{title}</b> ({number} of {of}). Which is real?</p>'
        f'<div class="pair">{buttons}</div><p class="answer" role="status"></p>'
        f'<button type="button" class="next" onclick="{html.escape(_NEXT)}">'
        f"{'Next pair' if number < of else 'Play again'}</button></div>"
    )
