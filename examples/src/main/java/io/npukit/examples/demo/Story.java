package io.npukit.examples.demo;

import static io.npukit.examples.demo.SimulatedServer.RESOURCE;

import io.npukit.allocator.ChipSet;
import io.npukit.allocator.Machine;
import io.npukit.examples.demo.Screen.Caption;
import io.npukit.examples.demo.Screen.Style;
import io.npukit.testkit.kubelet.AdmissionException;
import io.npukit.testkit.kubelet.Allocation;
import io.npukit.testkit.kubelet.DeviceList;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;

/** What the demo does and says. Every device ID, health state and figure is the plugin's own. */
final class Story {
  private static final String FAULT = "80E18402";

  private final Machine machine = Machine.named(SimulatedServer.MACHINE);
  private final SimulatedServer server;
  private final Screen screen;
  private final Map<String, Caption> podByDevice = new HashMap<>();

  Story(SimulatedServer server, Screen screen) {
    this.server = server;
    this.screen = screen;
  }

  void tell() throws IOException, InterruptedException, TimeoutException {
    screen.heading("npukit on a simulated Ascend 910 server");
    screen.say("The device plugin is the real one. The driver and the kubelet are simulated.");
    screen.say("The server has two rings of four chips; a job of 2 or 4 fails if it spans them.");

    screen.heading("1. The plugin starts and registers");
    start();

    screen.heading("2. A pod asks for 1 chip");
    place(new Caption("lab", Style.CYAN), 1);
    screen.heading("3. A pod asks for 2 chips");
    place(new Caption("tune", Style.MAGENTA), 2);
    screen.heading("4. A pod asks for 4 chips");
    place(new Caption("train", Style.BLUE), 4);

    String spare =
        currentList().healthyIds().stream()
            .filter(id -> !podByDevice.containsKey(id))
            .findFirst()
            .orElseThrow();
    Caption latecomer = new Caption("serve", Style.YELLOW);
    screen.heading("5. The last free chip breaks");
    breakChip(spare, latecomer);
    screen.heading("6. The chip heals");
    heal(spare);
    place(latecomer, 1);

    screen.heading("7. The plugin stops");
    int status = server.stopPlugin();
    screen.say("SIGTERM: exit status " + status);
    if (status != 0) {
      throw new IllegalStateException("the plugin did not stop cleanly");
    }
    screen.out().println();
  }

  private void start() throws IOException, InterruptedException, TimeoutException {
    screen.say(screen.paint(Style.DIM, "$ " + String.join(" ", server.start())));
    DeviceList list = server.awaitList(each -> each.healthyIds().size() == machine.chips().size());
    screen.say("The kubelet sees " + allocatable(list));
    draw();
  }

  private void place(Caption pod, int count) throws InterruptedException, TimeoutException {
    Allocation answer = server.kubelet().admit(pod.word(), RESOURCE, count);
    List<String> ids = answer.deviceIds().stream().sorted().toList();
    ids.forEach(id -> podByDevice.put(id, pod));
    ChipSet chips = ChipSet.copyOf(ids.stream().map(Story::chipOf).toList());
    if (!machine.isLegal(chips)) {
      throw new IllegalStateException("pod " + pod.word() + " got " + ids + ", across the rings");
    }
    screen.say(
        "Pod %s gets %s%s"
            .formatted(
                screen.paint(pod.style(), pod.word()),
                screen.paint(pod.style(), String.join(", ", ids)),
                count > 1 ? ", all in one ring" : ""));
    String visible = answer.env().get("ASCEND_VISIBLE_DEVICES");
    if (visible != null) {
      screen.say(screen.paint(Style.DIM, "  env      ASCEND_VISIBLE_DEVICES=" + visible));
    }
    List<String> chipNodes =
        answer.deviceNodes().stream()
            .map(Allocation.DeviceNode::containerPath)
            .filter(path -> path.matches("/dev/davinci\\d+"))
            .sorted()
            .toList();
    if (!chipNodes.isEmpty()) {
      int shared = answer.deviceNodes().size() - chipNodes.size();
      String devices = String.join(" ", chipNodes) + " and " + shared + " shared";
      screen.say(screen.paint(Style.DIM, "  devices  " + devices));
    }
    draw();
  }

  private void breakChip(String id, Caption pod)
      throws IOException, InterruptedException, TimeoutException {
    screen.say("The driver reports fault " + FAULT + " on chip " + chipOf(id));
    server.setFaults(chipOf(id) + " " + FAULT);
    report(id, server.awaitList(list -> list.unhealthyIds().contains(id)), Style.RED);
    try {
      Allocation answer = server.kubelet().admit(pod.word(), RESOURCE, 1);
      throw new IllegalStateException("a pod got " + answer.deviceIds() + " with no chip to give");
    } catch (AdmissionException refusal) {
      screen.say("Pod " + screen.paint(pod.style(), pod.word()) + " asks for 1 chip, in vain:");
      screen.say(screen.paint(Style.DIM, "  " + refusal.getMessage()));
    }
    draw();
  }

  private void heal(String id) throws IOException, InterruptedException, TimeoutException {
    screen.say("The driver withdraws the fault");
    server.setFaults();
    report(id, server.awaitList(list -> list.healthyIds().contains(id)), Style.GREEN);
  }

  private void report(String id, DeviceList list, Style style) throws InterruptedException {
    String health =
        list.devices().stream().filter(d -> d.id().equals(id)).findFirst().orElseThrow().health();
    screen.say(
        "%s is %s: the kubelet sees %s"
            .formatted(id, screen.paint(style, health), allocatable(list)));
  }

  private void draw() throws InterruptedException, TimeoutException {
    Map<Integer, Caption> captions = new HashMap<>();
    for (DeviceList.Entry device : currentList().devices()) {
      captions.put(
          chipOf(device.id()),
          device.healthy()
              ? podByDevice.getOrDefault(device.id(), new Caption("free", Style.GREEN))
              : new Caption("BROKEN", Style.RED));
    }
    screen.draw(machine, captions);
  }

  private DeviceList currentList() throws InterruptedException, TimeoutException {
    return server.awaitList(any -> true);
  }

  private static String allocatable(DeviceList list) {
    return list.healthyIds().size() + " of " + list.ids().size() + " " + RESOURCE + " healthy";
  }

  private static int chipOf(String deviceId) {
    return Integer.parseInt(deviceId.substring(deviceId.lastIndexOf('-') + 1));
  }
}
