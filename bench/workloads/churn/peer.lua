local SIZE, launchers, missiles, count = 10000, {}, {}, 0
for i = 0, SIZE - 1 do launchers[i + 1] = {reach = 1 + i % 4, hits = 0} end
for round = 1, 300 do
  local kept = 0
  for i = 1, count do
    local missile = missiles[i]
    missiles[i] = nil
    if missile.fuel > 1 then
      missile.fuel, kept = missile.fuel - 1, kept + 1
      missiles[kept] = missile
    else
      missile.from.hits = missile.from.hits + missile.power
    end
  end
  count = kept
  for i = 1, SIZE do
    count = count + 1
    missiles[count] = {from = launchers[i], fuel = launchers[i].reach, power = round % 5}
  end
end
local total = 0
for i = 1, SIZE do total = total + launchers[i].hits end
print(string.format("%d", total))
