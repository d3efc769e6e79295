local SIZE, places, speeds = 2000, {}, {}
local function plus(a, b) return {x = a.x + b.x, y = a.y + b.y} end
local function wrapped(v) return {x = v.x % 1000, y = v.y % 1000} end
for i = 0, SIZE - 1 do places[i + 1], speeds[i + 1] = {x = i, y = 2 * i}, {x = i % 7, y = i % 11} end
for _ = 1, 1000 do
  for i = 1, SIZE do places[i] = wrapped(plus(places[i], speeds[i])) end
end
local total = 0
for i = 1, SIZE do total = total + places[i].x + 3 * places[i].y end
print(string.format("%d", total))
