"""Sound lines that would serve better in another place or in fewer words. Only a judge finds them."""

from curator.checks.check import Check

CHECK = Check(
    name="untidy",
    summary="is sound, but would serve better elsewhere or shorter",
    explanation=(
        "A judge proposes to move an entry under another heading, to move detail to a topic file, or to "
        "condense it. The lines are not wrong, so their staleness stays as it is. Such a fix is made only by "
        "its id."
    ),
    run=lambda given: (),
)
