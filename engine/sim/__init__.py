"""The simulation: World, Entity, Rules, the controller, the solver and snapshots."""
