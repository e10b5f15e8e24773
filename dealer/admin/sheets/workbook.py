"""Telling the kinds of workbook apart, whatever their files are called."""

from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from dealer.admin.sheets.grid import Grid
from rules.errors import Refusal

_ZIP, _COMPOUND = b"PK\3\4", b"\xd0\xcf\x11\xe0"
_ENCRYPTED_XLSX = "EncryptedPackage".encode("utf-16-le")  # the name of its main stream
_HAS_PASSWORD = "{} has a password. Save a copy without one."


def is_workbook(data: bytes) -> bool:
    """Whether these bytes begin as a workbook does."""
    return data.startswith((_ZIP, _COMPOUND))


def grids(data: bytes, path: Path) -> list[Grid]:
    """The workbook's sheets. Each kind's reader is imported only now, since some are slow."""
    try:
        sheets = _zipped(data, path) if data.startswith(_ZIP) else _compound(data, path)
    except Refusal:
        raise
    except Exception as error:  # The libraries meet a damaged file with errors of every class.
        raise Refusal(f"{path} cannot be read as a workbook: {error}. Save it as CSV.") from None
    if not sheets:
        raise Refusal(f"{path} has no sheet of cells that can be read. Save it as CSV.")
    return sheets


def _zipped(data: bytes, path: Path) -> list[Grid]:
    with ZipFile(BytesIO(data)) as archive:
        parts = archive.namelist()
        if "xl/workbook.bin" in parts:
            raise Refusal(
                f"{path} is an .xlsb workbook, which is not read. Save it as CSV or .xlsx."
            )
        if "[Content_Types].xml" in parts:
            from dealer.admin.sheets import xlsx

            return xlsx.grids(data)
        if "META-INF/manifest.xml" in parts:
            if b"encryption-data" in archive.read("META-INF/manifest.xml"):
                raise Refusal(_HAS_PASSWORD.format(path))
            from dealer.admin.sheets import ods

            return ods.grids(archive.read("content.xml"))
    raise Refusal(f"{path} is a zip archive, but not .xlsx or .ods. Save the sheet as CSV.")


def _compound(data: bytes, path: Path) -> list[Grid]:
    if _ENCRYPTED_XLSX in data:
        raise Refusal(_HAS_PASSWORD.format(path))
    from dealer.admin.sheets import xls

    try:
        return xls.grids(data)
    except xls.HasPassword:
        raise Refusal(_HAS_PASSWORD.format(path)) from None
