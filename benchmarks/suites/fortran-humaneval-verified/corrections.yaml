# Model-written corrections to Fortran HumanEval, by task id. orchestrator/suites/verified.py applies them, and also
# mends the layout of every input. README.md explains the kinds.
#
#   task      replaces the statement
#   addition  is appended to the statement
#   example   replaces the example
#   tests     by position in the original: `replace: [OLD, NEW]` in the input, a new `output`, or `drop: true`

"4":
  kinds: [text_incomplete]
  addition: &precision Print at least 5 decimal places.
"7":
  kinds: [test_outside_text]
  tests:
    1: &unquote {replace: ['"john doe"', john_doe]}
    2: *unquote
"21":
  kinds: [text_incomplete]
  addition: *precision
"29":
  kinds: [test_outside_text]
  tests:
    1: *unquote
"32":
  kinds: [text_incomplete, test_outside_text]
  addition: >-
    The coefficients run from the constant term upwards, the last one is not 0, and the polynomial has exactly one real
    zero. Print it to at least 5 decimal places.
  tests:
    1: {drop: true}  # three zeros, of which it accepts one
"33":
  kinds: [index_base]
  addition: &from_zero Indices count from 0.
  example: "Input: 7\n9 1 8 4 7 2 6 | Output: 4 1 8 6 7 2 9"
"37":
  kinds: [index_base]
  addition: *from_zero
  example: "Input: 5\n9 8 4 2 6 | Output: 4 8 6 2 9"
"38":
  kinds: [text_incomplete]
  addition: >-
    The encoder cut the string into groups of three from the left and moved the first character of each group to the
    group's end. It left a last group of one or two characters as it was.
"40":
  kinds: [text_incomplete]
  addition: Elements are distinct when their positions differ; their values may be equal.
"41":
  kinds: [text_incomplete]
  addition: >-
    n cars drive to the right, and n cars that start far ahead of them drive to the left, all at one speed. Two cars
    collide when they meet, and both then drive on as before.
"46":
  kinds: [definition_missing]
  addition: >-
    The sequence starts with fib4(0) = 0, fib4(1) = 0, fib4(2) = 2 and fib4(3) = 0, and each later element is the sum of
    the four before it.
"50":
  kinds: [text_incomplete]
  addition: The string holds only lower-case letters, and the shift wraps around from z to a.
"51":
  kinds: [text_incomplete, format]
  addition: >-
    The vowels are a, e, i, o and u, in either case. The string may span several lines: read to the end of the input, and
    print one line for each line read.
  tests:
    1: {output: [bcdf, ghjklm]}  # as a list, so that list-directed output may indent each line
"56":
  kinds: [text_incomplete]
  addition: &closes Every closing bracket must also close an earlier opening bracket.
"61":
  kinds: [text_incomplete, test_miscopied]
  addition: *closes
  tests:
    7: {replace: [" ", ""]}
"68":
  kinds: [index_base]
  addition: *from_zero
"74":
  kinds: [example_wrong]
  example: "Input: 2\nred green\n2\nup Down | Output: up Down"
"75":
  kinds: [test_outside_text]
  tests:  # the text promises a number below 100
    4: {drop: true}
    5: {drop: true}
    6: {drop: true}
    7: {drop: true}
    8: {drop: true}
    9: {drop: true}
"76":
  kinds: [text_incomplete]
  addition: Both are positive, and x is a simple power of n if x = n**k for some integer k >= 0.
"81":
  kinds: [definition_missing]
  addition: >-
    A GPA of 4.0 is A+. Any other gets the first grade that applies: A above 3.7, A- above 3.3, B+ above 3.0, B above 2.7,
    B- above 2.3, C+ above 2.0, C above 1.7, C- above 1.3, D+ above 1.0, D above 0.7, D- above 0.0, and E for 0.0.
"84":
  kinds: [text_wrong]
  task: >-
    Write a Fortran90 program that adds up the decimal digits of a non-negative integer N and prints the sum in binary,
    without leading zeros.
  example: "Input: 58 | Output: 1101"
"85":
  kinds: [index_base]
  addition: *from_zero
"87":
  kinds: [text_incomplete, format]
  addition: >-
    All rows are on one line, separated by semicolons, and a row may be empty. Rows and columns count from 0. Print each
    coordinate as (row,column), with no blank inside it.
  tests:
    0: {output: ["(0,0)", "(1,4)", "(1,0)", "(2,5)", "(2,0)"]}
    1: {output: ["(0,1)", "(1,1)", "(2,1)", "(3,1)", "(4,1)", "(5,1)"]}
    2:
      output: ["(0,0)", "(1,0)", "(2,1)", "(2,0)", "(3,2)", "(3,0)", "(4,3)", "(4,0)", "(5,4)", "(5,0)", "(6,5)", "(6,0)"]
    5: {output: ["(2,2)"]}
"89":
  kinds: [text_wrong]
  task: >-
    Write a Fortran90 program that encrypts a string of lower-case letters by replacing each with the letter 4 places
    later in the alphabet, wrapping around from z to a.
"90":
  kinds: [text_incomplete]
  addition: Equal elements count as one.
"92":
  kinds: [test_outside_text]
  tests:
    9: {drop: true}  # holds that 3.0 is no integer, though the signature makes every argument a float
"93":
  kinds: [text_wrong]
  task: >-
    Write a Fortran90 program that encodes a message of letters and blanks. Swap the case of every letter, and replace
    each vowel (a, e, i, o, u) with the letter 2 places later in the alphabet. Blanks stay as they are.
"95":
  kinds: [text_incomplete, format]
  addition: >-
    The dictionary is on one line, written as in the example, and {} is the empty one. Keys and values hold only letters
    and digits. A key is in a case if it has at least one letter and all its letters are in that case.
"98":
  kinds: [index_base]
  addition: *from_zero
"103":
  kinds: [text_incomplete]
  addition: An average halfway between two integers rounds to the even one.
"110":
  kinds: [text_incomplete]
  addition: Any number of exchanges is allowed. Print YES or NO.
"112":
  kinds: [format]
  addition: If no character is left, print only the boolean; the empty string is a palindrome.
  tests:
    4: {output: [true]}
    8: {output: [true]}
"113":
  kinds: [text_incomplete, example_wrong]
  addition: >-
    Each element is the sentence "the number of odd elements in the string i of the input." with every letter i replaced
    by that number.
  example: "Input: 1\n90517 | Output: the[s]number[s]of[s]odd[s]elements[s]4n[s]the[s]str4ng[s]4[s]of[s]the[s]4nput."
"114":
  kinds: [test_outside_text]
  tests:
    3: {replace: ["9999999999999999", "999999999"], output: -999999999}  # the signature says int
"115":
  kinds: [text_incomplete]
  addition: >-
    The grid is given row by row. Each row is a separate well with its own bucket, and each 1 in it is one unit of water.
"116":
  kinds: [text_incomplete, example_wrong]
  addition: For a negative number, count the ones of its absolute value.
  example: "Input: 5\n7 8 3 1 6 | Output: 1 8 3 6 7"
"119":
  kinds: [text_incomplete, test_miscopied]
  addition: Print Yes or No.
  tests:
    4: {replace: ["(())) ", "(()))) "]}
"121":
  kinds: [index_base]
  addition: Positions count from 0.
"125":
  kinds: [text_incomplete]
  addition: The order counts from a = 0, so the letters with an odd order are b, d, f and so on.
"126":
  kinds: [text_wrong]
  task: >-
    Write a Fortran90 program that returns true if an array of integers is in non-decreasing order and no value occurs in
    it more than twice, and false otherwise.
"127":
  kinds: [text_incomplete]
  addition: The length of an interval is its end minus its start.
"129":
  kinds: [text_incomplete, test_outside_text]
  addition: >-
    The grid is given row by row, has a size N of at least 2, and holds the numbers 1 to N*N. A path starts at any cell,
    moves between cells that share an edge, and may return to a cell. Its length is the number of its values. Print the
    values of the path that comes first in lexicographic order.
  tests:
    10: {replace: ["3 3", "3 4"]}  # the text promises unique cells
"130":
  kinds: [definition_missing]
  task: >-
    Write a Fortran90 program that returns tri(0), tri(1), ..., tri(n) for a non-negative integer n, where tri(0) = 1,
    tri(1) = 3, tri(i) = 1 + i/2 for even i, and tri(i) = tri(i-1) + tri(i-2) + tri(i+1) for odd i above 1.
"134":
  kinds: [text_incomplete]
  addition: >-
    That is, the last character must be a letter that is the whole string or follows a blank. The input line may end in
    blanks, and they belong to the string.
"135":
  kinds: [index_base]
  addition: *from_zero
"137":
  kinds: [text_incomplete]
  addition: >-
    A string is given in double quotes, and its decimal separator is a point or a comma. Print the larger input as it was
    written, without the quotes.
"140":
  kinds: [text_incomplete]
  task: >-
    Write a Fortran90 program that replaces each run of three or more blanks in a string with one hyphen, and every other
    blank with an underscore. The input line may start or end with blanks, and they belong to the string.
"141":
  kinds: [definition_missing]
  task: >-
    Write a Fortran90 program that prints Yes if a file name is valid, and No otherwise. A valid name starts with a letter
    (a-z or A-Z), holds at most three digits and exactly one dot, and has txt, exe or dll as all that follows the dot.
"142":
  kinds: [index_base]
  addition: *from_zero
"145":
  kinds: [text_incomplete]
  addition: The first digit of a negative number counts as negative, so the digit sum of -34 is -3 + 4 = 1.
"148":
  kinds: [text_wrong]
  task: >-
    Write a Fortran90 program that takes two planet names, in either order, and returns the planets whose orbits lie
    strictly between theirs, nearest to the sun first. The planets are Mercury, Venus, Earth, Mars, Jupiter, Saturn, Uranus
    and Neptune. Return an empty array if either name is not one of these.
"160":
  kinds: [text_incomplete]
  addition: >-
    The operators go between the operands, which are non-negative, in the order given. They are +, -, *, // (division
    rounded down) and ** (power). ** binds tightest and groups from the right; then come * and //, and last + and -, all
    of which group from the left.
