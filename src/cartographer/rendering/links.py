"""Addresses for the lines that a map names."""

import posixpath
from urllib.parse import quote

from msgspec import Struct

from cartographer.rendering.hosts import line_template
from cartographer.rendering.options import Options, Remote
from cartographer.wording import Wording

_SHORT_COMMIT = 10


class Links(Struct, frozen=True):
    template: str  # Empty where nothing can be linked.
    remote: Remote | None = None  # Set if the links lead there.

    @property
    def unlinked(self) -> tuple[str, ...]:
        """Files whose lines are not those on the remote, so that a link would mislead."""
        return self.remote.differing if self.remote else ()

    def url(self, file: str, line: int = 1) -> str:
        if file in self.unlinked:
            return ""
        template = self.template.replace("{line}", str(line)).replace("{next_line}", str(line + 1))
        return template.replace("{path}", quote(file))

    def notice(self, words: Wording) -> str:
        """Names the commit that the links lead to, and says where they fall short."""
        if not self.remote:
            return ""
        commit, pushed = self.remote.commit[:_SHORT_COMMIT], self.remote.pushed[:_SHORT_COMMIT]
        if pushed == commit:
            notice = words.say("Links lead to commit `{commit}`.", commit=commit)
        elif pushed:
            notice = words.say(
                "Commit `{commit}` was not on the remote yet, so links lead to `{pushed}`.",
                commit=commit,
                pushed=pushed,
            )
        else:
            notice = words.say(
                "Links lead to commit `{commit}`, and work only once it is pushed.", commit=commit
            )
        if self.unlinked:
            notice += " " + words.count(
                len(self.unlinked),
                "{n} file is new or edited since then, and has no links.",
                "{n} files are new or edited since then, and have no links.",
            )
        return notice


def page_links(options: Options) -> Links:
    """A page is passed around on its own, so it prefers the remote to the disk."""
    return _custom(options) or _remote(options) or _relative(options) or Links("")


def markdown_links(options: Options) -> Links:
    """Markdown is committed, and a relative link follows the branch or fork that is being read."""
    return _custom(options) or _relative(options) or _remote(options) or Links("")


def _custom(options: Options) -> Links | None:
    return Links(quote(options.link, safe="{}%/:?#=&@+,;!$*~[]")) if options.link else None


def _relative(options: Options) -> Links | None:
    return None if options.root is None else Links(_path_in(options.root) + "#L{line}")


def _remote(options: Options) -> Links | None:
    remote = options.remote
    if not remote or not (template := line_template(remote.url)):
        return None
    template = template.replace("{commit}", remote.linked_commit)
    return Links(template.replace("{path}", _path_in(remote.folder)), remote)


def _path_in(folder: str) -> str:
    return posixpath.normpath(posixpath.join(quote(folder), "{path}"))
