"""A faster SDF collider that gives MuJoCo's results to the bit, and checks of mesh fields. Start at `accelerator`."""
