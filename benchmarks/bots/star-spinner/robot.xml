<mujoco model="star-spinner">
  <compiler angle="radian"/>
  <asset>
    <mesh name="star_mesh" description="Five-pointed blade"
      vertex="0.4 0 -0.015  0.7686 0.5584 -0.015  0.1236 0.3804 -0.015  -0.2936 0.9035 -0.015  -0.3236 0.2351 -0.015
        -0.95 0 -0.015  -0.3236 -0.2351 -0.015  -0.2936 -0.9035 -0.015  0.1236 -0.3804 -0.015  0.7686 -0.5584 -0.015
        0.4 0 0.015  0.7686 0.5584 0.015  0.1236 0.3804 0.015  -0.2936 0.9035 0.015  -0.3236 0.2351 0.015
        -0.95 0 0.015  -0.3236 -0.2351 0.015  -0.2936 -0.9035 0.015  0.1236 -0.3804 0.015  0.7686 -0.5584 0.015
        0 0 -0.015  0 0 0.015"
      face="0 1 11  0 11 10  20 1 0  21 10 11  1 2 12
        1 12 11  20 2 1  21 11 12  2 3 13  2 13 12
        20 3 2  21 12 13  3 4 14  3 14 13  20 4 3
        21 13 14  4 5 15  4 15 14  20 5 4  21 14 15
        5 6 16  5 16 15  20 6 5  21 15 16  6 7 17
        6 17 16  20 7 6  21 16 17  7 8 18  7 18 17
        20 8 7  21 17 18  8 9 19  8 19 18  20 9 8
        21 18 19  9 0 10  9 10 19  20 0 9  21 19 10"/>
    <mesh name="tyre_mesh" description="Crowned tyre with sixteen facets"
      vertex="0.085 -0.06 0  0.0785 -0.06 0.0325  0.0601 -0.06 0.0601  0.0325 -0.06 0.0785  0 -0.06 0.085
        -0.0325 -0.06 0.0785  -0.0601 -0.06 0.0601  -0.0785 -0.06 0.0325  -0.085 -0.06 0  -0.0785 -0.06 -0.0325
        -0.0601 -0.06 -0.0601  -0.0325 -0.06 -0.0785  0 -0.06 -0.085  0.0325 -0.06 -0.0785  0.0601 -0.06 -0.0601
        0.0785 -0.06 -0.0325  0.1 0 0  0.0924 0 0.0383  0.0707 0 0.0707  0.0383 0 0.0924
        0 0 0.1  -0.0383 0 0.0924  -0.0707 0 0.0707  -0.0924 0 0.0383  -0.1 0 0
        -0.0924 0 -0.0383  -0.0707 0 -0.0707  -0.0383 0 -0.0924  0 0 -0.1  0.0383 0 -0.0924
        0.0707 0 -0.0707  0.0924 0 -0.0383  0.085 0.06 0  0.0785 0.06 0.0325  0.0601 0.06 0.0601
        0.0325 0.06 0.0785  0 0.06 0.085  -0.0325 0.06 0.0785  -0.0601 0.06 0.0601  -0.0785 0.06 0.0325
        -0.085 0.06 0  -0.0785 0.06 -0.0325  -0.0601 0.06 -0.0601  -0.0325 0.06 -0.0785  0 0.06 -0.085
        0.0325 0.06 -0.0785  0.0601 0.06 -0.0601  0.0785 0.06 -0.0325  0 -0.06 0  0 0.06 0"
      face="17 1 0  16 17 0  33 17 16  32 33 16  0 1 48
        33 32 49  18 2 1  17 18 1  34 18 17  33 34 17
        1 2 48  34 33 49  19 3 2  18 19 2  35 19 18
        34 35 18  2 3 48  35 34 49  20 4 3  19 20 3
        36 20 19  35 36 19  3 4 48  36 35 49  21 5 4
        20 21 4  37 21 20  36 37 20  4 5 48  37 36 49
        22 6 5  21 22 5  38 22 21  37 38 21  5 6 48
        38 37 49  23 7 6  22 23 6  39 23 22  38 39 22
        6 7 48  39 38 49  24 8 7  23 24 7  40 24 23
        39 40 23  7 8 48  40 39 49  25 9 8  24 25 8
        41 25 24  40 41 24  8 9 48  41 40 49  26 10 9
        25 26 9  42 26 25  41 42 25  9 10 48  42 41 49
        27 11 10  26 27 10  43 27 26  42 43 26  10 11 48
        43 42 49  28 12 11  27 28 11  44 28 27  43 44 27
        11 12 48  44 43 49  29 13 12  28 29 12  45 29 28
        44 45 28  12 13 48  45 44 49  30 14 13  29 30 13
        46 30 29  45 46 29  13 14 48  46 45 49  31 15 14
        30 31 14  47 31 30  46 47 30  14 15 48  47 46 49
        16 0 15  31 16 15  32 16 31  47 32 31  15 0 48
        32 47 49"/>
  </asset>
  <worldbody>
    <body name="chassis" pos="0 0 0.2" description="Low cart on mesh wheels under a spinning star">
      <freejoint name="root"/>
      <geom name="deck" type="box" pos="0 0 0.01" size="0.32 0.3 0.035" material="steel" description="Heavy deck"/>
      <body name="rotor" pos="0 0 0.125" description="Horizontal spinner">
        <joint name="spindle" axis="0 0 1" damping="6" description="Its damping sets the blade's top speed"/>
        <geom name="star" type="sdf" mesh="star_mesh" material="carbon_fiber" description="Blade"/>
      </body>
      <body name="wheel_front_left" pos="0.18 0.42 0" description="Driven wheel, front left">
        <joint name="axle_front_left" axis="0 1 0" damping="2" description="Axle; its damping sets the top speed"/>
        <geom name="tyre_front_left" type="sdf" mesh="tyre_mesh" material="rubber" description="Tyre"/>
      </body>
      <body name="wheel_front_right" pos="0.18 -0.42 0" description="Driven wheel, front right">
        <joint name="axle_front_right" axis="0 1 0" damping="2" description="Axle; its damping sets the top speed"/>
        <geom name="tyre_front_right" type="sdf" mesh="tyre_mesh" material="rubber" description="Tyre"/>
      </body>
      <body name="wheel_rear_left" pos="-0.18 0.42 0" description="Driven wheel, rear left">
        <joint name="axle_rear_left" axis="0 1 0" damping="2" description="Axle; its damping sets the top speed"/>
        <geom name="tyre_rear_left" type="sdf" mesh="tyre_mesh" material="rubber" description="Tyre"/>
      </body>
      <body name="wheel_rear_right" pos="-0.18 -0.42 0" description="Driven wheel, rear right">
        <joint name="axle_rear_right" axis="0 1 0" damping="2" description="Axle; its damping sets the top speed"/>
        <geom name="tyre_rear_right" type="sdf" mesh="tyre_mesh" material="rubber" description="Tyre"/>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor name="drive_front_left" joint="axle_front_left" gear="65" description="Drives the front left wheel"/>
    <motor name="drive_front_right" joint="axle_front_right" gear="65" description="Drives the front right wheel"/>
    <motor name="drive_rear_left" joint="axle_rear_left" gear="65" description="Drives the rear left wheel"/>
    <motor name="drive_rear_right" joint="axle_rear_right" gear="65" description="Drives the rear right wheel"/>
    <motor name="spin" joint="spindle" gear="120" description="Spins the blade"/>
  </actuator>
</mujoco>
