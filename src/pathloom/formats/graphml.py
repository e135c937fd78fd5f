"""GraphML, for Cytoscape, Gephi, yEd and igraph."""

import io
import re

from pathloom.core.network import Network


def write_graphml(network: Network) -> bytes:
    import networkx

    buffer = io.BytesIO()
    networkx.write_graphml(network.to_networkx(), buffer, named_key_ids=False)
    return re.sub(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]", b" ", buffer.getvalue())  # XML cannot hold these
