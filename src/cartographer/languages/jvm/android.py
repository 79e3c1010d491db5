"""The components that an Android manifest declares, which the system starts."""

from collections.abc import Iterator, Sequence

from cartographer.languages.nominal.layout import stem
from cartographer.manifests.reader import ManifestReader, join, list_at, table_at, text_at
from cartographer.records.keys import method_key
from cartographer.records.layout import EntryKind, Launcher

_MANIFESTS = [f"{folder}AndroidManifest.xml" for folder in ("src/main/", "src/androidMain/", "")]
_NAME = "{http://schemas.android.com/apk/res/android}name"
_TARGET = "{http://schemas.android.com/apk/res/android}targetActivity"
# The methods through which the system enters each kind of component, the likeliest first.
_CALLBACKS = {
    "activity": ("onCreate",),
    "service": ("onStartCommand", "onMessageReceived", "onCreate", "onBind"),
    "receiver": ("onReceive", "onUpdate"),
}


def launchers(reader: ManifestReader, folder: str, paths: Sequence[str]) -> Iterator[Launcher]:
    """A module's launcher activities, which start the program, and its background components."""
    for manifest in [join(folder, name) for name in _MANIFESTS]:
        for kind, tag, qualified in _components(table_at(reader.xml(manifest), "application")):
            name = qualified.rpartition(".")[2]
            files = [path for path in paths if stem(path) == name]
            files.sort(key=lambda path: qualified.replace(".", "/") not in path)
            for path in files[:1]:
                source = reader.text(path)
                methods = [method_key(each) for each in _CALLBACKS[tag] if f" {each}(" in source]
                detail = "launcher activity" if tag == "activity" else ""
                yield Launcher(kind, name, path, ".".join([name, *methods[:1]]), manifest, detail)


def _components(application: object) -> Iterator[tuple[EntryKind, str, str]]:
    for activity in (*list_at(application, "activity"), *list_at(application, "activity-alias")):
        categories = [
            text_at(category, _NAME)
            for intent in list_at(activity, "intent-filter")
            for category in list_at(intent, "category")
        ]
        if any(category.endswith("LAUNCHER") for category in categories):
            yield "program", "activity", text_at(activity, _TARGET) or text_at(activity, _NAME)
    for tag in ("service", "receiver"):
        for component in list_at(application, tag):
            yield "worker", tag, text_at(component, _NAME)
