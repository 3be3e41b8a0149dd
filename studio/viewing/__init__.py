"""Games as things to look at: finding them, playing them back, and the stage that they are drawn on."""
