"""Tables: reading, making, scaling, projecting and writing them."""
