// Database links for a node: to its record where the id is known, otherwise to a search.
const YEAST_ORF = /^Y[A-P][LR]\d{3}[WC](-[A-Z])?$/i;

function databaseLinks(node) {
  const id = (text, pattern) => text?.match(pattern)?.[0];
  const name = encodeURIComponent(node.label ?? node.name);
  const key = id(node.inchikey, /[A-Z]{14}-[A-Z]{10}-[A-Z]/);
  const [cid, kegg, chebi, hmdb] = [id(node.pubchem, /\d+/), id(node.kegg, /[CDG]\d{5}/), id(node.chebi, /\d+/), id(node.hmdb, /\d+/)];
  const compound = {
    PubChem: cid ? `https://pubchem.ncbi.nlm.nih.gov/compound/${cid}` : `https://pubchem.ncbi.nlm.nih.gov/#query=${key ?? name}`,
    KEGG: kegg ? `https://www.kegg.jp/entry/${kegg}` : `https://www.genome.jp/dbget-bin/www_bfind_sub?dbkey=compound&keywords=${name}`,
    ChEBI: chebi ? `https://www.ebi.ac.uk/chebi/searchId.do?chebiId=CHEBI:${chebi}`
      : `https://www.ebi.ac.uk/ebisearch/search?db=chebi&query=${key ?? name}`,
    HMDB: hmdb ? `https://hmdb.ca/metabolites/HMDB${hmdb.padStart(7, "0")}`
      : `https://hmdb.ca/unearth/q?searcher=metabolites&query=${key ?? name}`,
  };
  const locus = id(node.sgd, /S\d{9}/) ?? id(node.name, YEAST_ORF);
  const [entrez, accession] = [id(node.ncbi, /\d+/), id(node.uniprot, /[A-Z][A-Z0-9]{5,9}/)];
  const term = encodeURIComponent(node.name);
  const gene = {
    ...(locus && { SGD: `https://www.yeastgenome.org/locus/${locus}` }),
    NCBI: `https://www.ncbi.nlm.nih.gov/gene/${entrez ?? `?term=${term}`}`,
    UniProt: accession ? `https://www.uniprot.org/uniprotkb/${accession}` : `https://www.uniprot.org/uniprotkb?query=${term}`,
  };
  const isCompound = key || cid || kegg || chebi || hmdb || data.subject === "compound";
  const isGene = locus || entrez || accession || data.subject === "gene";
  const links = { ...((isCompound || !isGene) && compound), ...((isGene || !isCompound) && gene) };
  return Object.entries(links).map(([title, href]) => html("a", { href, target: "_blank", rel: "noreferrer" }, title));
}
