"""Everything on a piece but its recipient. Each kind of part is one module; `assembly` lists them."""
