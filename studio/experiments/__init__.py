"""What the Models and Policies pages share: the language models on offer, and following the jobs that call them."""
