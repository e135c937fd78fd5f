import gzip

import pandas as pd
import pytest

from pathloom import InputError
from pathloom.formats.genomes.reader import read_genomes

GENBANK = """\
LOCUS       NODE_1_length_123456_cov_12.345678123456 bp   DNA linear
SOURCE      Escherichia coli
  ORGANISM  Escherichia coli
            Bacteria; Pseudomonadota.
FEATURES             Location/Qualifiers
     CDS             complement(1..90)
                     /locus_tag="g1"
                     /EC_number="6.3.2.2"
                     /product="glutamate--cysteine
                     ligase"
     CDS             100..190
                     /locus_tag="g2"
                     /EC_number="6.3.2.3"
ORIGIN
        1 acgt
//
"""
GFF = (
    "c\t.\tCDS\t1\t90\t.\t-\t0\tID=g1;eC_number=6.3.2.2\nc\t.\tCDS\t100\t190\t.\t+\t0\tID=g2;Dbxref=EC:6.3.2.3,COG:J\n"
)
SAME_GENES = {
    "GenBank, name and length run together": GENBANK,
    "GFF3": f"##gff-version 3\n{GFF}##FASTA\n>c\nACGT\n",
    "PathoLogic": ";; comment\nID\tg1\nEC\t6.3.2.2\n//\nID\tg2\nEC\t6.3.2.3\n//\n",
    "KofamScan": "#  gene name  KO  thrshld  score  E-value  KO definition\n* g1  K01919  10.0  99.0  1e-30 a "
    "[EC:6.3.2.2]\n"
    "  g1  K00001  90.0  11.0  0.01 b [EC:1.1.1.1]\n* g2  K01920  10.0  99.0  0 c [EC:6.3.2.3]\n",
    "KofamScan through a spreadsheet": "#;gene name;KO;thrshld;KO definition\n*;g1;K01919;9;a [EC:6.3.2.2]\n"
    ";g1;K00001;9;b [EC:1.1.1.1]\n*;g2;K01920;9;c [EC:6.3.2.3]\n",
    "Prokka": "locus_tag\tftype\tgene\tEC_number\tproduct\ng1\tgene\t\t\t\n"
    "g1\tCDS\t\t6.3.2.2\tx\ng2\tCDS\t\t6.3.2.3\ty\n",
    "Bakta": "# Bakta\n#Sequence Id\tType\tStart\tLocus Tag\tProduct\tDbXrefs\nc\tcds\t1\tg1\tx\tEC:6.3.2.2, "
    "SO:0001217\n"
    "c\toriC\t5\t\t\t\nc\tcds\t9\tg2\ty\tEC:6.3.2.3\n",
    "eggNOG-mapper": (
        "## emapper\n#query\tseed_ortholog\tEC\tKEGG_ko\ng1\ts\t6.3.2.2\t-\ng2\ts\t6.3.2.3\tko:K01920\n## done\n"
    ),
    "UniProt": "Entry\tProtein names\ng1\tLigase (EC 6.3.2.2) (GCS)\ng2\tSynthase (EC 6.3.2.3)\n",
    "spreadsheet": "My genes;\n\nGene;EC number\ng1;EC 6.3.2.2\ng2; ec:6.3.2.3 \n",
    "no header": "g1\t6.3.2.2\ng2\t6.3.2.3\n",
}


@pytest.fixture
def read(tmp_path):
    def read_text(text, encoding="utf-8"):
        (tmp_path / "file").write_bytes(text.encode(encoding))
        return read_genomes(tmp_path / "file", "name")[0]

    return read_text


@pytest.mark.parametrize("format", SAME_GENES)
@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "utf-16")])
def test_every_format_gives_the_same_genes(read, format, newline, encoding):
    genes = read(SAME_GENES[format].replace("\n", newline), encoding).genes
    assert [(gene.id, gene.ecs) for gene in genes] == [("g1", ("6.3.2.2",)), ("g2", ("6.3.2.3",))]


def test_genbank_gives_lineage_strand_pseudogenes_and_whole_product_names(read):
    genome = read(GENBANK.replace('/locus_tag="g2"', "/pseudo"))
    assert "Pseudomonadota" in genome.taxon and genome.genes[0].product == "glutamate--cysteine ligase"
    assert [(gene.strand, gene.pseudo) for gene in genome.genes] == [("-", False), ("+", True)]


def test_exons_are_one_gene_that_inherits_from_its_transcript(read):
    lines = [
        ("pseudogene", "ID=g"),
        ("mRNA", "ID=t;Parent=g;product=urease%2C large"),
        ("CDS", "Parent=t"),
        ("CDS", "Parent=t"),
    ]
    text = "".join(f"c\t.\t{kind}\t{start}\t99\t.\t+\t.\t{rest}\n" for start, (kind, rest) in enumerate(lines, 1))
    assert [(gene.product, gene.pseudo) for gene in read(text).genes] == [("urease, large", True)]


def test_the_short_ko_format_has_genes_without_a_hit(read):
    assert [gene.kos for gene in read("g1\ng2\tK00001\ng3\n").genes] == [(), ("K00001",), ()]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (">contig\nACGT\n", "FASTA.*Annotate it first"),
        (GENBANK.replace("CDS ", "gene"), "GenBank, and holds no protein-coding genes. Annotate it first"),
        (GENBANK[:-40], "cut short"),
        ("##gff-version 3\nc . CDS 1 9\n", "line 2.*nine tab-separated"),
        ("gene,ec\n", "no protein-coding genes"),
        ("gene,level\na,3\n", "no column of EC numbers.*gene, level"),
        ("gene,ec\na,01.02.2003\n", "line 2: '01.02.2003' is not an EC number"),
    ],
)
def test_unusable_files_are_explained(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize("start", ["25261", "25,261", "25.261", "25 261", "25261.0", "2.5261E+04"])
def test_positions_are_whole_however_they_are_written(read, start):
    assert read(f"gene\tec\tstart\na\t1.1.1.1\t{start}\n").genes[0].start == 25261


def test_a_genome_column_splits_a_table():
    table = pd.DataFrame({"genome": ["a", "b", "a"], "gene": list("xyz"), "ec": "1.1.1.1"})
    assert [(genome.name, len(genome.genes)) for genome in read_genomes(table, "")] == [("a", 2), ("b", 1)]


def test_genbank_agrees_with_biopython(real_data):
    from Bio import SeqIO

    path = real_data / "genomes/as-saved/chlamydia_refseq.gbff.gz"
    with gzip.open(path, "rt") as file:
        features = [
            feature for record in SeqIO.parse(file, "genbank") for feature in record.features if feature.type == "CDS"
        ]
    expected = [
        (f.qualifiers["locus_tag"][0], f.qualifiers.get("EC_number", []), "pseudo" in f.qualifiers) for f in features
    ]
    assert [(gene.id, list(gene.ecs), gene.pseudo) for gene in read_genomes(path, "")[0].genes] == expected


@pytest.mark.parametrize(
    ("name", "starts"),
    [
        ("kofamscan_detail.tsv.gz", lambda line: line.startswith("*")),
        ("kofamkoala_detail.txt", lambda line: line.startswith("*")),
        ("GTDB18040.emapper.annotations.gz", lambda line: line.startswith("GCF")),
        ("GTDB18040.prokka.gff", lambda line: "\tCDS\t" in line),
        ("prokka.tsv", lambda line: "\tCDS\t" in line),
        ("bakta.tsv", lambda line: "\tcds\t" in line or "\tsorf\t" in line),
        ("yeast_uniprot.tsv.gz", lambda line: not line.startswith("Entry")),
        ("neurospora_contig.pf", lambda line: line.startswith("ID\t")),
        ("ecoli_fad.pf", lambda line: line.startswith("ID\t")),
    ],
)
def test_real_files_give_every_gene(real_data, name, starts):
    path = real_data / "genomes/as-saved" / name
    with (gzip.open if name.endswith(".gz") else open)(path, "rt") as file:
        assert len(read_genomes(path, "")[0].genes) == sum(map(starts, file)) > 0
