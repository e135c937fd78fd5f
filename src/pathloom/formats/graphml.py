"""GraphML, for Cytoscape, Gephi, yEd and igraph."""

import io

from pathloom.core.network import Network


def write_graphml(network: Network) -> bytes:
    import networkx

    buffer = io.BytesIO()
    networkx.write_graphml(network.to_networkx(), buffer, named_key_ids=False)
    return buffer.getvalue()
