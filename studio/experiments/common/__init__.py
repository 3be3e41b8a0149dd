"""What all experiments share: plans, records, model calls, keys and cores. It knows no kind of experiment."""
