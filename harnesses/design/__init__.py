"""The harnesses in which a language model designs a bot. `registry` lists them."""
