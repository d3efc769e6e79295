local SIZE, units = 3000, {}
local function threat(self, terrain) return self:attack(terrain) + self.strength end
local function class(attack) return {__index = {attack = attack, threat = threat}} end
local Archer = class(function(self, terrain) return self.strength + terrain end)
local Knight = class(function(self, terrain) return terrain == 0 and 2 * self.strength or self.strength end)
local Mortar = class(function(self, terrain) return self.strength * self.shells - terrain end)
for i = 0, SIZE / 3 - 1 do
  units[#units + 1] = setmetatable({strength = i % 5}, Archer)
  units[#units + 1] = setmetatable({strength = i % 7}, Knight)
  units[#units + 1] = setmetatable({strength = i % 3, shells = 3}, Mortar)
end
local total = 0
for tick = 0, 2999 do
  for i = 1, SIZE do total = total + units[i]:threat(tick % 3) end
end
print(string.format("%d", total))
