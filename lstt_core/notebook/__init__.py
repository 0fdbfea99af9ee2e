"""How results show in a notebook: a small card of HTML and SVG, and their Plotly figures."""
