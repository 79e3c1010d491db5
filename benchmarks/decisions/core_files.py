"""Which files carry the system. Each labelled file should beat all the unlabelled ones."""

from itertools import islice

from labelled import Project
from regression import Contest, Metrics, Trial

from cartographer.analysis.centrality import code_driven
from cartographer.analysis.core import CORE_FILES, journey_features
from cartographer.analysis.file_features import describe_files
from cartographer.analysis.paths import trace_paths
from cartographer.analysis.schemas import main_schemas
from cartographer.analysis.scoring import Scorer
from cartographer.wording import Wording

USES_SWEEP = True
PENALTY = 0.3
ALSO_FINE_WEIGHT = 0.3
# Files that few others touch never come near the top, and would only slow the fit.
MOST_RIVALS = 300
SHORTLIST = 30


def trial(project: Project) -> Trial | None:
    codebase, core, fine = project.codebase, project.label["core"], project.label["also_fine"]
    if codebase.subject.keys().isdisjoint(core):
        return None
    paths = trace_paths(codebase, project.entries, project.ranking, Wording())
    journeys, schemas = journey_features(paths), main_schemas(codebase, paths)
    features = describe_files(codebase, project.entries, code_driven(codebase))
    order = sorted(
        features, key=lambda f: -sum(features[f][n] for n in ("users", "uses", "drives"))
    )
    files = {file: {**features[file], **journeys.get(file, {})} for file in order}
    rivals = dict(islice(files.items(), MOST_RIVALS))
    rivals |= {file: files[file] for file in (*core, *fine, *journeys) if file in files}
    wrong = [own for file, own in rivals.items() if file not in (*core, *fine)]

    def judge(scorer: Scorer) -> Metrics:
        ranked = [*schemas, *scorer.rank(rivals)]
        top = set(ranked[:CORE_FILES])
        return {
            "core_recall": len(top.intersection(core)) / len(core),
            "core_precision": len(top.intersection([*core, *fine])) / CORE_FILES,
            "shortlisted": len(set(ranked[:SHORTLIST]).intersection(core)) / len(core),
        }

    return Trial(
        [
            Contest([files[file] for file in core if file in files], wrong),
            Contest([files[file] for file in fine if file in files], wrong, ALSO_FINE_WEIGHT),
        ],
        judge,
    )
