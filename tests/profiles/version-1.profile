javaot-profile 1
# Every release must read this file, so it never changes. It has each kind of line.
source instrumented
source hotspot
method Workload.apply(Ljava/util/function/IntUnaryOperator;I)I 22940875 60000 first=4
  types 2 Workload.work(I)J@59=40000 Workload.work(I)J@65=20000
method Workload.area(LWorkload$Shape;)I feb9e2c6 60000 first=4
  call 1 12000
  types 1 *=12000 Workload$Square=36000 Workload$Strip=12000
method Workload.copy([I[II)V a1b55512 60000 first=4
  lengths 5 0=30000 2=30000
method Workload.everyTenth(I)I 77cdc8a6 0 first=4
method Workload.main([Ljava/lang/String;)V - 1 first=3
method Workload.sign(I)I 00000000 120000 first=4
  branch 1 60000 60000
method Workload.weekday(I)I 7ea11d46 60000 first=4
  switch 4 40=10000 43=20000 46=10000 48=20000
method Workload.work(I)J a564d7da 1 first=4
  branch 112 1 60000
  inline 119 Workload.everyTenth(I)I 77cdc8a6 60000
    branch 4 54000 6000
method Workload.work(I)J@59.applyAsInt(I)I - 40000
method gone/Größe.a%20b%3D%25()V 0badcafe 18446744073709551615
end
