"""Japan Post's postal codes: where they come from, and the index that is made of them."""
