! The series is cut into blocks longer than the longest lag. Each block is correlated with itself and the next through
! Fourier transforms, and the spectra are summed, so that one inverse transform is enough.
!
! A block of b samples is a polynomial, and its transform is its values at the roots of x**b = i. At those, a shift by
! a whole block is a factor i, which keeps the products that wrap around out of the real part without any padding.
module transforms
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  integer, parameter :: lanes = 4  ! blocks that are transformed side by side
contains
  ! The transform is a tree of remainders. Node k splits a polynomial by x**h - root(k) and x**h + root(k), into the
  ! nodes 2 k and 2 k + 1. The top is node 2.
  subroutine find_roots(b, root)
    integer, intent(in) :: b
    complex(real64), intent(out) :: root(0:3 * b / 2 - 1)
    real(real64) :: angle
    integer :: known, more
    root(0) = 1
    known = 1
    do while (known < size(root))
      angle = 2 * atan(1.0_real64) / known
      more = min(known, size(root) - known)
      root(known:known + more - 1) = root(:more - 1) * cmplx(cos(angle), sin(angle), real64)
      known = 2 * known
    end do
  end subroutine

  subroutine forward(b, root, z)
    integer, intent(in) :: b
    complex(real64), intent(in) :: root(0:*)
    real(real64), intent(inout) :: z(lanes, 2, 0:b - 1)
    integer :: q, nodes, k, at
    q = b
    nodes = 1
    if (mod(trailz(b), 2) == 1) then
      q = b / 2
      nodes = 2
      ! The samples are real, and root(2) is (1 + i) / sqrt(2).
      do k = 0, q - 1
        z(:, 2, k) = z(:, 1, k + q) * root(2)%re
        z(:, 2, k + q) = -z(:, 2, k)
        z(:, 1, k + q) = z(:, 1, k) - z(:, 2, k)
        z(:, 1, k) = z(:, 1, k) + z(:, 2, k)
      end do
    end if
    do while (q > 1)
      q = q / 4
      do k = 2 * nodes, 3 * nodes - 1
        at = 4 * q * (k - 2 * nodes)
        call split(q, root(2 * k), root(k), z(1, 1, at), z(1, 1, at + q), z(1, 1, at + 2 * q), z(1, 1, at + 3 * q))
      end do
      nodes = 4 * nodes
    end do
  end subroutine

  ! Two levels of the tree at once.
  subroutine split(q, w, w2, a, b, c, d)
    integer, value :: q
    complex(real64), intent(in) :: w, w2
    real(real64), intent(inout), dimension(lanes, 2, q) :: a, b, c, d
    complex(real64) :: w3
    real(real64) :: br, bi, cr, ci, dr, di, pr, pi, mr, mi
    integer :: j, l
    w3 = cmplx(w%re * w2%re - w%im * w2%im, w%re * w2%im + w%im * w2%re, real64)
    do j = 1, q
      ! Kept as a loop, so that it is the one that is vectorised.
      !GCC$ unroll 1
      do l = 1, lanes
        br = b(l, 1, j) * w%re - b(l, 2, j) * w%im
        bi = b(l, 1, j) * w%im + b(l, 2, j) * w%re
        cr = c(l, 1, j) * w2%re - c(l, 2, j) * w2%im
        ci = c(l, 1, j) * w2%im + c(l, 2, j) * w2%re
        dr = d(l, 1, j) * w3%re - d(l, 2, j) * w3%im
        di = d(l, 1, j) * w3%im + d(l, 2, j) * w3%re
        pr = a(l, 1, j) + cr
        pi = a(l, 2, j) + ci
        mr = a(l, 1, j) - cr
        mi = a(l, 2, j) - ci
        a(l, 1, j) = pr + (br + dr)
        a(l, 2, j) = pi + (bi + di)
        b(l, 1, j) = pr - (br + dr)
        b(l, 2, j) = pi - (bi + di)
        c(l, 1, j) = mr - (bi - di)
        c(l, 2, j) = mi + (br - dr)
        d(l, 1, j) = mr + (bi - di)
        d(l, 2, j) = mi - (br - dr)
      end do
    end do
  end subroutine

  ! Adds conjg(block) * (block + i * next block). `before` is the last block of the call before.
  subroutine accumulate(b, z, before, spectrum)
    integer, intent(in) :: b
    real(real64), intent(in) :: z(lanes, 2, b)
    real(real64), intent(inout) :: before(2, b)
    complex(real64), intent(inout) :: spectrum(b)
    real(real64) :: re(lanes), im(lanes)
    integer :: j
    do j = 1, b
      re = [before(1, j), z(:lanes - 1, 1, j)]
      im = [before(2, j), z(:lanes - 1, 2, j)]
      spectrum(j) = spectrum(j) + cmplx(sum(z(:, 1, j) * (z(:, 1, j) + im) + z(:, 2, j) * (z(:, 2, j) - re)), &
                                        sum(z(:, 1, j) * re + z(:, 2, j) * im), real64)
      before(:, j) = z(lanes, :, j)
    end do
  end subroutine

  ! Gives b times the polynomial.
  subroutine inverse(b, root, z)
    integer, intent(in) :: b
    complex(real64), intent(in) :: root(0:*)
    complex(real64), intent(inout) :: z(0:b - 1)
    complex(real64) :: difference
    integer :: h, k, j
    h = 1
    do while (h < b)
      do k = 0, b / (2 * h) - 1
        do j = 2 * h * k, 2 * h * k + h - 1
          difference = z(j) - z(j + h)
          z(j) = z(j) + z(j + h)
          z(j + h) = difference * conjg(root(b / h + k))
        end do
      end do
      h = 2 * h
    end do
  end subroutine
end module

program autocovariance
  use, intrinsic :: iso_fortran_env, only: real64
  use seeded
  use transforms
  implicit none
  real(real64), allocatable :: x(:), head(:), tail(:), z(:, :, :), before(:, :), c(:)
  complex(real64), allocatable :: root(:), spectrum(:)
  real(real64) :: total, mean, ends
  integer :: seed, n, lags, b, done, m, l, k
  read *, seed, n, lags
  b = 4
  do while (b <= lags)
    b = 2 * b
  end do
  allocate (x(b), head(lags), tail(lags), z(lanes, 2, b), before(2, b), c(lags))
  allocate (root(0:3 * b / 2 - 1), spectrum(0:b - 1))
  call find_roots(b, root)
  call start(seed)
  before = 0
  spectrum = 0
  total = 0
  done = 0
  ! The series is made a block at a time and never held whole, so its mean is taken out at the end.
  do while (done < n)
    z = 0
    do l = 1, lanes
      m = min(b, n - done)
      call fill(x, m)
      if (done == 0) head = x(:lags)
      do k = max(1, n - lags - done + 1), m
        tail(n + 1 - done - k) = x(k)
      end do
      do k = 1, m
        z(l, 1, k) = x(k)
        total = total + x(k)
      end do
      done = done + m
    end do
    call forward(b, root, z)
    call accumulate(b, z, before, spectrum)
  end do
  call inverse(b, root, spectrum)
  mean = total / n
  ends = 0
  do k = 1, lags
    ends = ends + head(k) + tail(k)
    c(k) = (spectrum(k)%re / b - mean * (2 * total - ends)) / (n - k) + mean**2
  end do
  call summarise(c, lags)
end program
