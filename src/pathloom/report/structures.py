"""Chemical structures, drawn to fill the top of a node."""

from typing import Any
from xml.etree import ElementTree

WIDTH, HEIGHT = 132, 56  # in points
MOST_ATOMS = 150


def molecule(smiles: str) -> Any:
    """Return None for text that is no SMILES, or for a molecule too large to show in a node."""
    from rdkit import Chem, rdBase

    with rdBase.BlockLogs():
        parsed = Chem.MolFromSmiles(smiles) if len(smiles) < 10 * MOST_ATOMS else None
    return parsed if parsed is not None and 0 < parsed.GetNumAtoms() <= MOST_ATOMS else None


def inchikey(parsed: Any) -> str:
    from rdkit import Chem, rdBase

    with rdBase.BlockLogs():
        return Chem.MolToInchiKey(parsed)


def as_svg(parsed: Any) -> ElementTree.Element:
    group = ElementTree.Element("g")
    for shape in ElementTree.fromstring(_drawn(parsed, "MolDraw2DSVG", 1)):
        shape.attrib.pop("class", None)
        ElementTree.SubElement(group, shape.tag.rpartition("}")[2], shape.attrib)
    return group


def as_png(parsed: Any) -> bytes:
    return _drawn(parsed, "MolDraw2DCairo", 5)


def _drawn(parsed: Any, canvas: str, scale: int) -> Any:
    from rdkit.Chem.Draw import rdMolDraw2D

    drawer = getattr(rdMolDraw2D, canvas)(WIDTH * scale, HEIGHT * scale)
    style = drawer.drawOptions()
    style.clearBackground, style.padding = False, 0.09
    style.bondLineWidth, style.fixedBondLength = 1.3 * scale, 18 * scale
    style.minFontSize, style.maxFontSize = 7 * scale, 11 * scale
    rdMolDraw2D.PrepareAndDrawMolecule(drawer, parsed)
    drawer.FinishDrawing()
    return drawer.GetDrawingText()
