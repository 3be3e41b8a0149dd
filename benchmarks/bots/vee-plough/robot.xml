<mujoco model="vee-plough">
  <compiler angle="radian"/>
  <asset>
    <mesh name="plough_mesh" description="Blade swept back on both sides"
      vertex="0.73 -0.7 -0.14  0.72 -0.7 -0.18  0.53 -0.7 -0.18  0.51 -0.7 0.14  0.59 -0.7 0.14
        1.01 0 -0.14  1 0 -0.18  0.81 0 -0.18  0.79 0 0.14  0.87 0 0.14
        0.73 0.7 -0.14  0.72 0.7 -0.18  0.53 0.7 -0.18  0.51 0.7 0.14  0.59 0.7 0.14
        0.616 -0.7 -0.044  0.616 0.7 -0.044"
      face="0 1 6  0 6 5  5 6 11  5 11 10  15 1 0
        16 10 11  1 2 7  1 7 6  6 7 12  6 12 11
        15 2 1  16 11 12  2 3 8  2 8 7  7 8 13
        7 13 12  15 3 2  16 12 13  3 4 9  3 9 8
        8 9 14  8 14 13  15 4 3  16 13 14  4 0 5
        4 5 9  9 5 10  9 10 14  15 0 4  16 14 10"/>
    <mesh name="hump_mesh" description="Rounded cover"
      vertex="0.5 0 0  0.433 0.17 0  0.25 0.2944 0  0 0.34 0  -0.25 0.2944 0
        -0.433 0.17 0  -0.5 0 0  -0.433 -0.17 0  -0.25 -0.2944 0  0 -0.34 0
        0.25 -0.2944 0  0.433 -0.17 0  0.425 0 0.1  0.3681 0.1445 0.1  0.2125 0.2503 0.1
        0 0.289 0.1  -0.2125 0.2503 0.1  -0.3681 0.1445 0.1  -0.425 0 0.1  -0.3681 -0.1445 0.1
        -0.2125 -0.2503 0.1  0 -0.289 0.1  0.2125 -0.2503 0.1  0.3681 -0.1445 0.1  0.25 0 0.18
        0.2165 0.085 0.18  0.125 0.1472 0.18  0 0.17 0.18  -0.125 0.1472 0.18  -0.2165 0.085 0.18
        -0.25 0 0.18  -0.2165 -0.085 0.18  -0.125 -0.1472 0.18  0 -0.17 0.18  0.125 -0.1472 0.18
        0.2165 -0.085 0.18  0 0 0  0 0 0.18"
      face="0 1 13  0 13 12  12 13 25  12 25 24  36 1 0
        37 24 25  1 2 14  1 14 13  13 14 26  13 26 25
        36 2 1  37 25 26  2 3 15  2 15 14  14 15 27
        14 27 26  36 3 2  37 26 27  3 4 16  3 16 15
        15 16 28  15 28 27  36 4 3  37 27 28  4 5 17
        4 17 16  16 17 29  16 29 28  36 5 4  37 28 29
        5 6 18  5 18 17  17 18 30  17 30 29  36 6 5
        37 29 30  6 7 19  6 19 18  18 19 31  18 31 30
        36 7 6  37 30 31  7 8 20  7 20 19  19 20 32
        19 32 31  36 8 7  37 31 32  8 9 21  8 21 20
        20 21 33  20 33 32  36 9 8  37 32 33  9 10 22
        9 22 21  21 22 34  21 34 33  36 10 9  37 33 34
        10 11 23  10 23 22  22 23 35  22 35 34  36 11 10
        37 34 35  11 0 12  11 12 23  23 12 24  23 24 35
        36 0 11  37 35 24"/>
  </asset>
  <worldbody>
    <body name="chassis" pos="0 0 0.2" description="Four-wheel pusher behind a V-shaped blade">
      <freejoint name="root"/>
      <geom name="deck" type="box" pos="0 0 -0.06" size="0.5 0.36 0.035" material="steel" description="Heavy deck"/>
      <geom name="cover" type="sdf" mesh="hump_mesh" pos="0 0 -0.025" material="foam" description="Sheds whatever lands on top"/>
      <geom name="plough" type="sdf" mesh="plough_mesh" material="plastic" description="Blade, 2 cm above the platform"/>
      <geom name="boom" type="capsule" fromto="0.4 0 0 0.82 0 0" size="0.04" material="aluminum" description="Carries the blade"/>
      <geom name="tail" type="ellipsoid" pos="-0.62 0 -0.04" size="0.12 0.45 0.08" material="plastic" description="Rear bumper"/>
      <body name="wheel_front_left" pos="0.28 0.48 0" description="Driven wheel, front left">
        <joint name="axle_front_left" axis="0 1 0" damping="35" description="Axle; its damping sets the top speed"/>
        <geom name="tyre_front_left" type="cylinder" size="0.2 0.07" zaxis="0 1 0" material="rubber" description="Tyre"/>
      </body>
      <body name="wheel_front_right" pos="0.28 -0.48 0" description="Driven wheel, front right">
        <joint name="axle_front_right" axis="0 1 0" damping="35" description="Axle; its damping sets the top speed"/>
        <geom name="tyre_front_right" type="cylinder" size="0.2 0.07" zaxis="0 1 0" material="rubber" description="Tyre"/>
      </body>
      <body name="wheel_rear_left" pos="-0.28 0.48 0" description="Driven wheel, rear left">
        <joint name="axle_rear_left" axis="0 1 0" damping="35" description="Axle; its damping sets the top speed"/>
        <geom name="tyre_rear_left" type="cylinder" size="0.2 0.07" zaxis="0 1 0" material="rubber" description="Tyre"/>
      </body>
      <body name="wheel_rear_right" pos="-0.28 -0.48 0" description="Driven wheel, rear right">
        <joint name="axle_rear_right" axis="0 1 0" damping="35" description="Axle; its damping sets the top speed"/>
        <geom name="tyre_rear_right" type="cylinder" size="0.2 0.07" zaxis="0 1 0" material="rubber" description="Tyre"/>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor name="drive_front_left" joint="axle_front_left" gear="600" description="Drives the front left wheel"/>
    <motor name="drive_front_right" joint="axle_front_right" gear="600" description="Drives the front right wheel"/>
    <motor name="drive_rear_left" joint="axle_rear_left" gear="600" description="Drives the rear left wheel"/>
    <motor name="drive_rear_right" joint="axle_rear_right" gear="600" description="Drives the rear right wheel"/>
  </actuator>
</mujoco>
