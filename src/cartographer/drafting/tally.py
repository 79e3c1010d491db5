"""Which tests a run passed, failed and skipped. An exit code of 0 does not say that any ran."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

# The words that runners put beside their totals, by what they count.
_KINDS = {
    "run": "pass|passed|passing|examples?|runs|tests run|tests",
    "failed": "fail|failed|failing|failures?",
    "skipped": "skipped|skips|pending|ignored|deselected|xfailed|filtered out|todo",
}
# As in "3 passed", "Skipped: 3", "skipped=3" and, at the end of a line, "# pass 3".
_FORMS = r"\b(?:WORDS)(?:: +|=| (?=\d+$))(\d{1,9})\b(?! [a-z])|\b(\d{1,9}) (?:WORDS)\b"
_TOTALS = {
    kind: re.compile(_FORMS.replace("WORDS", words), re.IGNORECASE | re.MULTILINE)
    for kind, words in _KINDS.items()
}


@dataclass(frozen=True)
class Tally:
    totals: Counter[str]  # By kind, from the runner's closing lines.
    # By test, where the runner wrote a report. A test counts once for each set of parameters.
    passed: Counter[str]
    failed: Counter[str]

    def broken_since(self, before: "Tally") -> str:
        """Says what fails, although the command may have exited 0."""
        if broken := self.failed - before.failed:
            return f"{min(broken)} fails"
        fails_more = self.totals["failed"] > before.totals["failed"]
        return "the runner reports more failures" if fails_more else ""

    def lost_since(self, before: "Tally") -> str:
        """Says what passed before and no longer runs."""
        if lost := before.passed - self.passed:
            return f"{min(lost)} passed before, and is now skipped or gone"
        runs_fewer = self.totals["run"] < before.totals["run"]
        return "the runner reports fewer tests" if runs_fewer else ""

    def skips_more_than(self, before: "Tally") -> bool:
        return self.totals["skipped"] > before.totals["skipped"]


def tally_of(output: str, report: Path) -> Tally:
    """`report` is JUnit XML, if the runner wrote any."""
    totals = Counter(
        {
            kind: sum(int(after or ahead) for after, ahead in pattern.findall(output))
            for kind, pattern in _TOTALS.items()
        }
    )
    tally = Tally(totals, Counter(), Counter())
    try:
        cases = ElementTree.parse(report).iter("testcase")
    except (OSError, ElementTree.ParseError):
        return tally
    for case in cases:
        # Parameters may hold a time or a random value, which would make a test look new.
        name = f"{case.get('classname')}.{case.get('name', '').partition('[')[0]}"
        outcomes = {child.tag for child in case}
        if outcomes & {"failure", "error"}:
            tally.failed[name] += 1
        elif "skipped" not in outcomes:
            tally.passed[name] += 1
    return tally
