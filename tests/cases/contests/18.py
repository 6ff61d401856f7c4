from itertools import combinations

input()
total = 0
for pair in combinations(map(int, input().split()), 2):
    total ^= sum(pair)
print(total)
