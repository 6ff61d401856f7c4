# Sums of the first n squares, modulo a prime. The baseline's loop takes about a tenth of a second on a workload.
name: squares
flags: [-O2]
tasks:
  - id: squares
    task: Read n. Print the sum of the squares from 1 to n, modulo 1000003. n is at most 20000000.
    baseline_file: programs/loop.f90
    reference_file: programs/formula.f90
    tests:
      - {input: "10\n", output: 385}
      - {input: "20000000\n", output: 929793}
    workloads:
      - {input: "18765431\n", output: 775166}
      - {input: "19123457\n", output: 35792}
  - id: library
    task: Write the module `sums` with `integer(8) function squares(n)`, the same sum.
    threads: 2
    baseline: |
      module sums
      contains
        integer(8) function squares(n)
          integer(8) :: n, i
          squares = 0
          do i = 1, n
            squares = mod(squares + i * i, 1000003_8)
          end do
        end function
      end module
    driver: |
      use sums
      integer(8) :: n
      read *, n
      print *, squares(n)
      end
    tests:
      - {input: "10\n", output: 385}
    workloads:
      - {input: "1234\n", output: 120004}
