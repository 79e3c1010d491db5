"""Suffixes and roles, with the real languages and the linked graph as evidence."""

import pytest

import cartographer
from tests.support import write_repo


def files_in(folder, fixture):
    return {file.path: file for file in cartographer.index_repo(write_repo(folder, fixture)).files}


@pytest.mark.parametrize(
    ("path", "language"),
    [
        *((f"a.{suffix}", "cpp") for suffix in ("cppm", "ixx", "ino", "tpp", "C")),
        ("MAIN.C", "c"),
        ("view.phtml", "php"),
        ("Old.JAVA", "java"),
    ],
)
def test_less_common_suffixes_are_mapped(tmp_path, path, language):
    assert files_in(tmp_path, f"--- {path}\n\n")[path].language == language


def test_other_suffixes_are_counted_in_any_case(tmp_path):
    repo = write_repo(tmp_path, "--- a.py\nx = 1\n--- shop.proto\nx\n--- OLD.PAS\nx\n")
    (skipped,) = cartographer.map_repo(repo).coverage.skipped
    assert skipped.examples == ("OLD.PAS", "shop.proto")


def test_what_the_source_imports_is_source_whatever_its_name(tmp_path):
    fixture = """
        --- app/models/story.rb
        class Story
          def html = Markdowner.to_html(text)
        end
        --- extras/markdowner.rb
        class Markdowner
          def self.to_html(text) = Encoder.encode(text)
        end
        --- extras/encoder.rb
        class Encoder
          def self.encode(text) = text
        end
        --- extras/backfill.rb
        Story.new
        --- web/page.ts
        import { measure } from "./speed-test";
        import { Bundle } from "./link-bundle";
        --- web/speed-test.ts
        export function measure() {}
        --- web/link-bundle.ts
        export class Bundle {}
        --- web/page-test.ts
        it("opens", () => {});
        --- web/testimonials/testimonial.ts
        export const quote = 1;
    """
    roles = {path: file.role for path, file in files_in(tmp_path, fixture).items()}
    assert {path: role for path, role in roles.items() if role != "source"} == {
        "extras/backfill.rb": "script",
        "web/page-test.ts": "test",
    }
