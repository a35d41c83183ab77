# The fountain of fountain.dfs in Godot 3's CPUParticles. Prints the best frame's nanoseconds per living particle.
extends SceneTree

var living = int(OS.get_environment("PARTICLES"))
var frames = 0
var last = 0
var best = INF

func _initialize():
	var size = Curve.new()
	for key in [Vector2(0, 0), Vector2(0.2, 1), Vector2(1, 0.3)]:
		size.add_point(key)
	var fade = Gradient.new()
	fade.colors = PoolColorArray([Color(1, 1, 1, 1), Color(1, 1, 1, 0)])

	var spray = CPUParticles.new()
	# A slot is reused every two seconds, and its particle lives for one to two.
	spray.amount = int(living / 0.75)
	spray.lifetime = 2
	spray.lifetime_randomness = 0.5
	spray.preprocess = 2
	spray.direction = Vector3.UP
	spray.spread = 20
	spray.initial_velocity = 6
	spray.gravity = Vector3(0, -9.8, 0)
	spray.damping = 0.5
	spray.scale_amount_curve = size
	spray.color_ramp = fade
	root.add_child(spray)

func _idle(_delta):
	var now = OS.get_ticks_usec()
	frames += 1
	if frames > 5:
		best = min(best, now - last)
	last = now
	if frames == 25:
		print("nanoseconds ", best * 1000.0 / living)
		quit()
