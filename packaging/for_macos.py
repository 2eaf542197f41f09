"""Wraps the runtime as Stepglass.app in a zip."""

import os
import plistlib
from contextlib import chdir
from pathlib import Path

from artwork import save_macos_icon
from chores import fresh, link_tree, run, write
from engine import APPLICATION_ID, __version__
from targets import MACOS, OLDEST_MACOS, launchers

_WORKSPACE = f"{APPLICATION_ID}.workspace"
_FACTS = {
    "CFBundleName": "Stepglass",
    "CFBundleIdentifier": APPLICATION_ID,
    "CFBundleVersion": __version__,
    "CFBundleShortVersionString": __version__,
    "CFBundlePackageType": "APPL",
    "CFBundleExecutable": "stepglass",
    "CFBundleIconFile": "stepglass.icns",
    "LSMinimumSystemVersion": OLDEST_MACOS,
    "LSArchitecturePriority": ["arm64"],  # or a program that is a script asks for Rosetta
    "LSApplicationCategoryType": "public.app-category.education",
    "NSHighResolutionCapable": True,
    "NSCameraUsageDescription": "The Detector can find faces in the camera’s picture.",
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeRole": "Editor",
            "LSHandlerRank": "Owner",
            "LSItemContentTypes": [_WORKSPACE],
        },
        {
            "CFBundleTypeRole": "Viewer",
            "LSHandlerRank": "None",  # may be dropped on the Dock's icon
            "LSItemContentTypes": ["public.item"],
        },
    ],
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": _WORKSPACE,
            "UTTypeDescription": "Stepglass workspace",
            "UTTypeConformsTo": ["public.data"],
            "UTTypeTagSpecification": {"public.filename-extension": ["stepglass"]},
        }
    ],
}
_ENTITLEMENTS = (
    "com.apple.security.cs.allow-unsigned-executable-memory",  # numba's kernels
    "com.apple.security.cs.disable-library-validation",  # Qt stays replaceable
    "com.apple.security.device.camera",
)
MACH_O = (b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")  # how one- and two-processor binaries start


def wrap() -> None:
    app = fresh(MACOS.folder / "Stepglass.app")
    contents = app / "Contents"
    link_tree(MACOS.runtime, contents / "Resources" / "runtime")
    save_macos_icon(contents / "Resources" / "stepglass.icns")
    (contents / "Info.plist").write_bytes(plistlib.dumps(_FACTS))
    for name, script in launchers("python").items():
        write(contents / "MacOS" / name, script, executable=True)
    # macOS gives a process the name and icon of the app whose MacOS folder it was started from.
    (contents / "MacOS" / "python").symlink_to(f"../Resources/runtime/{MACOS.python}")
    archive = MACOS.downloads[0]
    archive.unlink(missing_ok=True)
    if MACOS.is_native:
        _sign_and_zip(app, archive)
    else:
        with chdir(app.parent):
            run("zip", "--quiet", "--recurse-paths", "--symlinks", archive, app.name)


def binaries_in(folder: Path) -> list[Path]:
    def is_binary(path: Path) -> bool:
        with path.open("rb") as stream:
            return stream.read(4) in MACH_O

    files = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    return sorted(filter(is_binary, files))


def _sign_and_zip(app: Path, archive: Path) -> None:
    """Without an identity the app gets a nameless seal, or macOS would call it damaged."""
    identity = os.environ.get("STEPGLASS_SIGNING_IDENTITY")
    sign: list[str | Path] = ["codesign", "--force", "--sign", identity or "-"]
    if identity:
        rights = app.with_name("entitlements.plist")
        rights.write_bytes(plistlib.dumps(dict.fromkeys(_ENTITLEMENTS, True)))
        sign += ["--timestamp", "--options", "runtime", "--entitlements", rights]
        run(*sign, *binaries_in(app))
    run(*sign, app / "Contents" / "MacOS" / "stepglass-cli", app)
    zip_up = ("ditto", "-c", "-k", "--sequesterRsrc", "--keepParent", app, archive)
    run(*zip_up)
    if profile := os.environ.get("STEPGLASS_NOTARY_PROFILE"):
        run("xcrun", "notarytool", "submit", archive, "--keychain-profile", profile, "--wait")
        run("xcrun", "stapler", "staple", app)
        run(*zip_up)
