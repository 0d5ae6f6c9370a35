extends RefCounted
## Valid GDScript in every shape that could trip a tracer. `total()` adds up what each gives.

signal ticked(count)

enum { LOW, HIGH = 5 }

static var made := 0:
	set(value):
		made = value * 2

var reads := 0
var watched: int:
	get:
		reads += 1
		return reads
	set(value): reads = value
var typed: Array[int] = []
var match := 1


class Inner:
	var size := 2
	func grown(by: int) -> int: size += by; return size


static func halved(number: float) -> float:
	"""A string that stands in for a comment."""
	return number / 2


func branches() -> int:
	var sum := 0
	if(sum == 0)and!typed: sum += 1; sum += 1
	elif sum > 1 or\
			sum < -1:
		sum = -100
	else:
		pass
	if not sum in [1, 3] && sum << 1 > 3 || false: sum += 1
	if (sum if sum > 0 else 0) == 3 and (
		sum > 2 # A comment, with: a colon
		or sum < 0
	):
		sum <<= 1
	while sum < 8: sum += 1
	for step: int in range(2): sum += step
	match(sum):
		1, 2: sum = 0
		9 when sum > HIGH:
			sum **= 1
		[var first, ..]: sum = first
		{"a": 1}: sum = 0
		_: sum = -1
	return sum


func types() -> int:
	var whole := 7
	var half := whole / 2
	var fraction: float = half
	var is_less : = half < whole
	typed = [1, 2]
	typed[typed.size() - 1] = 4
	var table := {"a": {b = 1}, "c": 2}
	table.a["b"] += 1
	self.match += 1
	watched = 5
	made = 2
	return half + int(fraction / 2 * 2) + int(is_less) + typed[1] + table.a.b + match + reads + made


func lambdas() -> int:
	var sum := [0]
	var add = func(by): sum[0] += by
	var twice := func(by: int) -> void:
		add.call(by)
		if by > 0:
			add.call(by)
	twice.call(2)
	[1, 2, 3].map(func(each): add.call(each); return each > 1)
	var kept := [1, 2, 3].filter(
		func(each):
			match each:
				1, 2:
					return each > 1
			var is_odd = each % 2 == 1
			return is_odd
	)
	ticked.connect(func(count):
		sum[0] += count, CONNECT_ONE_SHOT)
	ticked.emit(kept.size())
	@warning_ignore("integer_division") var größe = sum[0] / 1
	return größe


func total() -> int:
	return branches() + 100 * types() + 10000 * lambdas() + int(halved(Inner.new().grown(2))) - 2