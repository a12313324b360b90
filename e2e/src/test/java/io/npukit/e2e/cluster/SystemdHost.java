package io.npukit.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.e2e.Checkout;
import io.npukit.testkit.cluster.CommandResult;
import io.npukit.testkit.cluster.QemuNode;
import io.npukit.testkit.dcmi.SimulatedHccnTool;
import io.npukit.testkit.dcmi.SimulatedLibrary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A control plane and a node with systemd, for the tests of one class. */
final class SystemdHost extends TestCluster {
  static final String SERVICE = "npukit-device-plugin";
  static final String UNPACKED = "/home/admin/npukit";

  // The service cannot write under /usr, where the library reports. Only root may open the nodes.
  private static final String DRIVER =
      """
      ln -sf /var/log/libdcmi.report %s/libdcmi.report
      groupadd HwHiAiUser
      printf 'UserGroup=HwHiAiUser\\nDriver_Install_Path_Param=/usr/local/Ascend\\n' \\
        > /etc/ascend_install.info
      mkdir -p /etc/tmpfiles.d
      {
        for chip in 0 1 2 3 4 5 6 7; do echo "c /dev/davinci$chip 600 - - - 240:$chip"; done
        echo 'c /dev/davinci_manager 600 - - - 240:100'
        echo 'c /dev/hisi_hdc 600 - - - 240:101'
        echo 'c /dev/devmm_svm 600 - - - 240:102'
      } > /etc/tmpfiles.d/ascend.conf
      systemd-tmpfiles --create ascend.conf
      """
          .formatted(GuestDriver.LIBRARY_FOLDER);

  // Shaped like the vendor's: it forks, runs a program in /usr/local/bin, and is immutable.
  private static final String VENDOR =
      """
      cd /usr/local/bin
      printf '#!/bin/sh\\nexec sleep 424242\\n' > device-plugin
      printf '#!/bin/sh\\n' > cert-importer
      chmod 500 device-plugin cert-importer
      cat > /etc/systemd/system/device-plugin.service <<END
      [Service]
      Type=forking
      Environment=NODE_NAME=npu-node
      ExecStart=/bin/sh -c "/usr/local/bin/device-plugin -volcanoType=true &"
      [Install]
      WantedBy=multi-user.target
      END
      mkdir -p /etc/mindx-dl/kmc_primary_store
      echo theirs > /etc/mindx-dl/kmc_primary_store/master.ks
      chattr +i device-plugin /etc/systemd/system/device-plugin.service
      systemctl -q enable --now device-plugin
      """;

  SystemdHost() {
    super(QemuNode::bootWithSystemd);
  }

  CommandResult install(String options) {
    return node().run(UNPACKED + "/systemd/install " + options);
  }

  /** Installs the simulated driver of an 8-chip 910 server. */
  void addDriver(Path scratch) throws IOException {
    try (SimulatedLibrary library = SimulatedLibrary.create("910-8")) {
      node().copyIn(library.directory(), GuestDriver.LIBRARY_FOLDER);
    }
    Path tool = SimulatedHccnTool.install(scratch);
    node().copyIn(tool, "/" + scratch.relativize(tool));
    inGuest(DRIVER);
  }

  /** Installs and starts a stand-in for the vendor's service. */
  void addVendorService() {
    inGuest(VENDOR);
  }

  /** Unpacks the shipped archive as an admin would: in a home folder, and not as root's. */
  void unpackArchive() throws IOException {
    try (Stream<Path> files = Files.list(Checkout.ROOT.resolve("distribution/target/release"))) {
      List<Path> archives =
          files
              .filter(it -> it.toString().matches(".*/npukit-[0-9.]+-linux-amd64[.]tar[.]gz"))
              .toList();
      assertThat(archives).as("the archive for x86-64").hasSize(1);
      node().copyIn(archives.get(0), "/var/tmp/npukit.tar.gz");
    }
    inGuest(
        """
        mkdir -p %1$s
        tar -xzf /var/tmp/npukit.tar.gz -C %1$s --strip-components=1
        chown -R 1000:1000 /home/admin
        chmod 700 /home/admin
        """
            .formatted(UNPACKED));
  }

  String property(String unit, String name) {
    return inGuest("systemctl show --value --property=" + name + " " + unit);
  }

  /** Returns a unit's states, such as {@code enabled active}. */
  String states(String unit) {
    return property(unit, "UnitFileState") + " " + property(unit, "ActiveState");
  }

  String servicePid() {
    return property(SERVICE, "MainPID");
  }

  void awaitAllocatable(int chips) {
    String path = "-o=jsonpath={.status.allocatable.huawei\\.com/Ascend910}";
    patiently(chips + " allocatable chips")
        .until(
            () ->
                Integer.parseInt("0" + plane().kubectl("get", "node", node().name(), path))
                    == chips);
  }

  /**
   * Waits until the kubelet hears the plugin. The Node may show an old count, so this changes it.
   */
  void awaitLiveChipCount() {
    String control = " >> " + GuestDriver.LIBRARY_FOLDER + "/libdcmi.control";
    inGuest("echo raise 7 80e18402 2" + control);
    try {
      awaitAllocatable(7);
    } finally {
      inGuest("echo recover 7 80e18402" + control);
    }
    awaitAllocatable(8);
  }
}
