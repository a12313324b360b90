package io.npukit.testkit.host;

import io.npukit.testkit.dcmi.SimulatedChip;
import io.npukit.testkit.dcmi.SimulatedHost;
import io.npukit.testkit.dcmi.SimulatedMachine;
import java.util.List;
import java.util.stream.Collectors;

/** Writes the files that a simulated host begins with. */
record HostLayout(Tree state, Tree root) {
  private static final String REAL =
      "bash sh setsid nohup env timeout flock sync sleep cat cp mv rm mkdir chmod touch date tail"
          + " true false";
  private static final String IN_BIN = "systemctl containerd lspci uname";
  private static final String IN_SBIN =
      "reboot modprobe insmod modinfo depmod useradd groupadd ifconfig";
  private static final String CONTAINERD =
      """
      version = 2

      [plugins."io.containerd.grpc.v1.cri".containerd]
        default_runtime_name = "runc"

      [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
        runtime_type = "io.containerd.runc.v2"

      [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc.options]
        SystemdCgroup = true
      """;

  /** Writes what the packages and the simulated kernel need, in a folder and in the guest. */
  void hardware(SimulatedMachine machine) {
    state.write("simulated-host", "");
    state.write("journal", "");
    state.write("kernel", Tree.resource("kernel"));
    state.write(
        "devices",
        SimulatedHost.deviceNodes(machine).stream()
            .map(node -> node + "\n")
            .collect(Collectors.joining()));
    pciFunction("0000:00:00.0", 0x8086, 0x29c0, "0x060000", 0);
    for (SimulatedChip chip : machine.chips()) {
      int subsystem = chip.product().equals("Atlas 300I Duo") ? 0x0110 : 0x0100;
      chip.pciAddress()
          .ifPresent(
              address -> {
                pciFunction(address, 0x19e5, chip.pciDevice(), "0x120000", subsystem);
                root.write("sys/bus/pci/devices/" + address + "/numa_node", chip.numaNode() + "\n");
              });
    }
  }

  void kunpengEngine() {
    pciFunction("0000:75:00.0", 0x19e5, 0xa250, "0x120000", 0);
  }

  void system(String arch, boolean immutable) {
    for (String folder :
        words(
            "dev tmp bin sbin home opt run/containerd run/systemd/system var/log sys/module"
                + " usr/local/bin var/lib/kubelet/device-plugins var/lib/kubelet/pod-resources")) {
      root.folder(folder);
    }
    root.write("proc/sys/kernel/arch", arch + "\n");
    root.write("proc/sysrq-trigger", "");
    root.write("etc/passwd", "root:x:0:0:root:/root:/bin/bash\n");
    root.write("etc/group", "root:x:0:\n");
    root.write("etc/containerd/config.toml", CONTAINERD);
    String mounts =
        "/dev/vda1 / ext4 rw,relatime 0 0\ntmpfs /run tmpfs rw,nosuid,nodev 0 0\n"
            + (immutable
                ? "/dev/vda2 /usr ext4 ro,relatime 0 0\n/dev/vda2 /lib ext4 ro,relatime 0 0\n"
                : "");
    root.write("proc/mounts", mounts);
    root.write("proc/1/mounts", mounts);
    commands(immutable);
  }

  void preinstall(String prefix, String version, String kernel) {
    DriverTree.write(root.resolve(prefix + "/driver"), version, kernel);
    root.write("etc/passwd", root.read("etc/passwd") + "HwHiAiUser:x:1000:1000::/home:/bin/sh\n");
    root.write("etc/group", root.read("etc/group") + "HwHiAiUser:x:1000:\n");
    root.write(
        "etc/ascend_install.info",
        """
        UserName=HwHiAiUser
        UserGroup=HwHiAiUser
        Driver_Install_Path_Param=%s
        Driver_Install_Type=full
        Driver_Install_For_All=no
        Driver_Install_Status=complete
        """
            .formatted(prefix));
    state.write("installed", prefix + "/driver\n");
  }

  private void commands(boolean immutable) {
    state.write("command", Tree.resource("command"));
    for (String name : words(REAL)) {
      // The machine's search path finds the program, and the caller's is what the program gets.
      root.script(
          "usr/bin/" + name,
          "#!/bin/sh\nfor d in /usr/bin /bin; do [ -x $d/%s ] && exec $d/%s \"$@\"; done\nexit 127\n"
              .formatted(name, name));
    }
    words(IN_BIN + (immutable ? "" : " gcc make")).forEach(name -> simulate("usr/bin/", name));
    words(IN_SBIN).forEach(name -> simulate("usr/sbin/", name));
  }

  private void simulate(String folder, String name) {
    String command = state.resolve("command").toString().replace("'", "'\\''");
    root.script(
        folder + name, "#!/bin/sh\nexec /bin/bash '%s' %s \"$@\"\n".formatted(command, name));
  }

  private void pciFunction(String address, int vendor, int device, String type, int subsystem) {
    String folder = "sys/bus/pci/devices/" + address + "/";
    root.write(folder + "vendor", "0x%04x\n".formatted(vendor));
    root.write(folder + "device", "0x%04x\n".formatted(device));
    root.write(folder + "class", type + "\n");
    root.write(folder + "subsystem_device", "0x%04x\n".formatted(subsystem));
  }

  private static List<String> words(String text) {
    return List.of(text.split(" "));
  }
}
