"""Playing one game: the loop, the referee, the result and the recording. Start at `game.play`."""
