program do_algebra
  implicit none
  integer :: n, m, i, p, total
  character(len=1000) :: s
  integer, allocatable :: operands(:)
  character(len=200), allocatable :: w(:)

  read (*, *) n
  read (*, '(a)') s
  read (*, *) m
  allocate (operands(m))
  read (*, *) operands
  w = words_of(s)
  ! Powers first, from the right; each leaves its value in its left operand.
  do i = n, 1, -1
    if (w(i) == '**') operands(i) = operands(i)**operands(i + 1)
  end do
  total = 0
  p = operands(1)
  do i = 1, n
    select case (w(i))
    case ('*')
      p = p * operands(i + 1)
    case ('//')
      ! A term's sign comes from a subtraction, so truncation rounds its magnitude down.
      p = p / operands(i + 1)
    case ('+', '-')
      total = total + p
      p = merge(operands(i + 1), -operands(i + 1), w(i) == '+')
    end select
  end do
  print '(i0)', total + p

contains

  function words_of(line) result(list)
    character(len=*), intent(in) :: line
    character(len=200), allocatable :: list(:)
    character(len=len(line)) :: rest
    integer :: gap

    list = [character(len=200) ::]
    rest = adjustl(line)
    do while (rest /= '')
      gap = index(rest, ' ')
      list = [character(len=200) :: list, rest(:gap)]
      rest = adjustl(rest(gap:))
    end do
  end function words_of
end program do_algebra
