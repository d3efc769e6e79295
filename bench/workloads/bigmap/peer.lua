local SIZE, names, visits, stock, seed = 4000000, {}, {}, {}, 1
for i = 0, 499 do names[i + 1] = "good" .. i end
for i = 0, SIZE - 1 do
  seed = seed * 48271 % 2147483647
  local place, name = seed % 50000 * 1009, names[seed % 500 + 1]
  visits[place] = (visits[place] or 0) + 1
  stock[name] = (stock[name] or 0) + i % 7
  if i % 5 == 0 and visits[place + 1009] then visits[place + 1009] = nil end
end
local total = 0
for place, count in pairs(visits) do total = total + place % 100 * count end
for name, count in pairs(stock) do total = total + #name * count end
print(string.format("%d", total))
