package io.npukit.kubelet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.npukit.kubelet.wire.DevicePluginWire.DeviceList;
import io.npukit.testkit.kubelet.StandInKubelet;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class DeviceStreamTest extends NodeFixture {
  @Test
  void sendsOnlyChangesWhereOrderIsNone() throws Exception {
    StandInKubelet kubelet = kubelet();
    DevicePluginServer server = connect(kubelet, builder(ECHO));
    List<Device> changed = new ArrayList<>(devices(4));

    changed.add(changed.remove(0));
    server.publish(changed);
    kubelet.allocate(RESOURCE, List.of("w0"));
    changed.set(0, new Device("w1", false));
    server.publish(changed);
    kubelet.awaitAllocatable(RESOURCE, 3);
    changed.set(0, new Device("w1", false, OptionalInt.of(0)));
    server.publish(changed);
    kubelet.awaitList(RESOURCE, list -> !list.devices().get(0).numaNodes().isEmpty());
    server.publish(List.of());
    kubelet.awaitList(RESOURCE, list -> list.devices().isEmpty());

    assertThat(kubelet.lists(RESOURCE))
        .extracting(list -> list.healthyIds().size())
        .containsExactly(4, 3, 3, 0);
  }

  @Test
  void anUnchangedListIsSentOnceMoreOnRequest() throws Exception {
    StandInKubelet kubelet = kubelet();
    DevicePluginServer server = connect(kubelet, builder(ECHO));
    long first = kubelet.awaitAllocatable(RESOURCE, 4).arrivalNanos();

    server.resend();
    kubelet.awaitList(RESOURCE, list -> list.arrivalNanos() != first);
    server.publish(devices(4));
    kubelet.allocate(RESOURCE, List.of("w0"));
    server.publish(devices(5));
    kubelet.awaitAllocatable(RESOURCE, 5);

    assertThat(kubelet.lists(RESOURCE)).map(list -> list.ids().size()).containsExactly(4, 4, 5);
  }

  @Test
  void aSlowReaderSkipsToTheLatestListAndDelaysNobody() throws Exception {
    StandInKubelet kubelet = kubelet();
    DevicePluginServer server = connect(kubelet, builder(ECHO));
    RawClient slow = closing(new RawClient(socket(), "ListAndWatch", "localhost", 0));
    slow.awaitHeaders();

    for (int count = 5; count <= 30; count++) {
      server.publish(devices(count));
      kubelet.awaitAllocatable(RESOURCE, count);
    }
    slow.widenWindow(60_000);

    assertThat(DeviceList.parseFrom(slow.nextMessage()).getDevicesCount()).isEqualTo(4);
    assertThat(DeviceList.parseFrom(slow.nextMessage()).getDevicesCount()).isEqualTo(30);
  }

  @Test
  void theEndOfAnotherReadersStreamIsIgnored() throws Exception {
    StandInKubelet kubelet = kubelet();
    DevicePluginServer server = connect(kubelet, builder(ECHO));

    for (int count = 5; count < 15; count++) {
      try (RawClient visitor = new RawClient(socket(), "ListAndWatch", "localhost", 1000)) {
        visitor.nextMessage();
      }
      server.publish(devices(count));
      assertThat(kubelet.awaitAllocatable(RESOURCE, count).stream()).isEqualTo(1);
    }

    assertThat(kubelet.registrations()).hasSize(1);
  }

  @Test
  void anotherReaderDoesNotHideTheEndOfTheKubeletsStream() throws Exception {
    StandInKubelet kubelet = kubelet();
    connect(kubelet, builder(ECHO));
    closing(new RawClient(socket(), "ListAndWatch", "localhost", 1000)).nextMessage();

    kubelet.closeStream(RESOURCE);

    assertThat(kubelet.awaitAllocatable(RESOURCE, 4).stream()).isEqualTo(2);
  }

  @Test
  void aBadListIsRefusedAndTheEarlierOneStays() throws Exception {
    DevicePluginServer server = serve(4);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> server.publish(List.of(new Device("a", true), new Device("a", false))))
        .withMessageContaining("\"a\" appears twice");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> server.publish(devices(200_000)))
        .withMessageContaining("4 MiB");

    assertThat(kubelet().awaitList(RESOURCE, list -> true).ids()).hasSize(4);
  }
}
