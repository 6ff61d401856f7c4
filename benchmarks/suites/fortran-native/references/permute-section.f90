program permute_section
  implicit none
  integer :: r, k, position
  integer, allocatable :: extent(:), a(:), first(:), last(:), step(:), perm(:), stride(:), kept(:), place(:)

  read (*, *) r
  allocate (extent(r), first(r), last(r), step(r), perm(r), place(r))
  read (*, *) extent
  allocate (a(0:product(extent) - 1))
  read (*, *) a, (first(k), last(k), step(k), k=1, r), perm
  stride = [(product(extent(:k - 1)), k=1, r)]
  kept = max(0, (last - first + step) / step)
  print *, kept(perm)
  do position = 0, product(kept) - 1
    do k = 1, r
      place(perm(k)) = mod(position / product(kept(perm(:k - 1))), kept(perm(k)))
    end do
    print *, a(sum((first - 1 + place * step) * stride))
  end do
end program permute_section
