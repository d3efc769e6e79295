local SIZE, total = 500000, 0
for i = 0, SIZE - 1 do
  local line = "fleet" .. i % 1000 .. ": move sector-" .. i % 97 .. " speed " .. i % 10
  local words, count = {}, 0
  for word in line:gmatch("[^ ]+") do
    count = count + 1
    words[count] = word
  end
  if words[2] == "move" and words[3]:sub(1, 6) == "sector" then total = total + tonumber(words[5]) end
  total = total + #table.concat(words, ","):gsub("sector", "zone"):upper()
end
print(string.format("%d", total))
