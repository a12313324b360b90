package io.npukit.kubelet;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.stub.ServerCalls;
import io.npukit.kubelet.wire.PodResourcesWire.ListRequest;
import io.npukit.kubelet.wire.PodResourcesWire.ListResponse;
import io.npukit.kubelet.wire.PodResourcesWire.Pod;
import io.npukit.testkit.kubelet.ContainerRequest;
import io.npukit.testkit.kubelet.PodResourcesApi;
import io.npukit.testkit.kubelet.StandInKubelet;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PodResourcesClientTest extends NodeFixture {
  private final AtomicReference<String> authority = new AtomicReference<>();

  @ParameterizedTest
  @EnumSource(names = {"V1", "V1ALPHA1_ONLY"})
  void listsEachContainersDevicesInOneEntry(PodResourcesApi api) throws Exception {
    StandInKubelet kubelet = closing(StandInKubelet.builder(root).podResources(api).start());
    connect(kubelet, builder(ECHO));
    var held =
        kubelet.admit(
            "team/job",
            List.of(
                ContainerRequest.app("a", RESOURCE, 3), ContainerRequest.app("b", RESOURCE, 1)));

    assertThat(client().list())
        .containsExactly(
            new ContainerDevices("team", "job", "a", RESOURCE, held.get("a").deviceIds()),
            new ContainerDevices("team", "job", "b", RESOURCE, held.get("b").deviceIds()));
  }

  @ParameterizedTest
  @EnumSource(names = {"V1", "V1ALPHA1_ONLY"})
  void listsPodsWithoutDevicesToo(PodResourcesApi api) throws Exception {
    StandInKubelet kubelet = closing(StandInKubelet.builder(root).podResources(api).start());
    connect(kubelet, builder(ECHO));
    kubelet.admit("team/web", List.of(ContainerRequest.plain("a")));
    var held = kubelet.admit("team/job", List.of(ContainerRequest.app("a", RESOURCE, 2)));
    var devices = new ContainerDevices("team", "job", "a", RESOURCE, held.get("a").deviceIds());

    assertThat(client().listPods())
        .containsExactlyInAnyOrder(
            new PodDevices("team", "web", List.of(), List.of()),
            new PodDevices("team", "job", List.of(devices), List.of()));
  }

  @Test
  void anAbsentSocketIsAnErrorThatStartsNoThread() {
    assertThatThrownBy(client()::list)
        .isInstanceOf(NoSuchFileException.class)
        .hasMessageContainingAll(paths().podResourcesSocket().toString(), "mount");
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().endsWith("pod-resources"));
  }

  @Test
  void theFirstCallAfterAKubeletRestartSucceeds() throws Exception {
    StandInKubelet kubelet = kubelet();
    PodResourcesClient client = client();
    assertThat(client.list()).isEmpty();

    kubelet.stop();
    for (int i = 0; i < 3; i++) {
      assertThatThrownBy(client::list)
          .isInstanceOf(IOException.class)
          .hasMessageContaining("UNAVAILABLE");
    }
    kubelet.restart();

    assertThat(client.list()).isEmpty();
  }

  @Test
  void followsAKubeletFromOneVersionToTheOther() throws Exception {
    PodResourcesClient client = client();
    try (StandInKubelet old =
        StandInKubelet.builder(root).podResources(PodResourcesApi.V1ALPHA1_ONLY).start()) {
      assertThat(client.list()).isEmpty();
      Files.delete(old.podResourcesSocket());
    }
    serveV1((request, call) -> PluginCalls.reply(call, ListResponse.getDefaultInstance()));

    assertThat(client.list()).isEmpty();
    assertThat(authority).hasValue("localhost");
  }

  @Test
  void aSilentKubeletCostsOnlyTheDeadline() throws Exception {
    serveV1((request, call) -> {});

    assertThatThrownBy(closing(new PodResourcesClient(paths(), Duration.ofMillis(200)))::list)
        .isInstanceOf(IOException.class)
        .hasMessageContaining("DEADLINE_EXCEEDED");
  }

  @Test
  void anInterruptEndsTheCallAndIsKept() throws Exception {
    Thread caller = Thread.currentThread();
    serveV1((request, call) -> caller.interrupt());

    assertThatThrownBy(client()::list).isInstanceOf(InterruptedIOException.class);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void triesFourTimesWhenTheKubeletLimitsTheRate() throws Exception {
    AtomicInteger refusals = new AtomicInteger(3);
    serveV1(
        (request, call) -> {
          if (refusals.getAndDecrement() > 0) {
            call.onError(Status.RESOURCE_EXHAUSTED.withDescription("rate limit").asException());
          } else {
            PluginCalls.reply(call, ListResponse.getDefaultInstance());
          }
        });
    PodResourcesClient client = client();

    assertThat(client.list()).isEmpty();
    refusals.set(4);
    assertThatThrownBy(client::list).hasMessageContaining("rate limit");
  }

  @Test
  void readsUpTo16MiBAndDoesNotAskTwiceForMore() throws Exception {
    AtomicInteger mebibytes = new AtomicInteger(15);
    serveV1(
        (request, call) ->
            PluginCalls.reply(
                call,
                ListResponse.newBuilder()
                    .addPods(
                        Pod.newBuilder().setName("x".repeat(mebibytes.getAndIncrement() << 20)))
                    .build()));
    PodResourcesClient client = client();

    assertThat(client.list()).isEmpty();
    assertThatThrownBy(client::list).hasMessageContaining("exceeds maximum size");
    assertThat(mebibytes).hasValue(17);
  }

  @Test
  void aClosedClientSaysSo() throws Exception {
    kubelet();
    PodResourcesClient client = client();
    client.close();

    assertThatThrownBy(client::list).isInstanceOf(IOException.class).hasMessageContaining("closed");
  }

  private PodResourcesClient client() {
    return closing(new PodResourcesClient(paths(), Duration.ofSeconds(60)));
  }

  private void serveV1(ServerCalls.UnaryMethod<ListRequest, ListResponse> list) throws IOException {
    Files.createDirectories(paths().podResourcesSocket().getParent());
    Server server =
        closing(new Transport("test"))
            .server(paths().podResourcesSocket())
            .addService(
                ServerServiceDefinition.builder("v1.PodResourcesLister")
                    .addMethod(
                        Methods.unary(
                            "v1.PodResourcesLister/List",
                            ListRequest.parser(),
                            ListResponse.parser()),
                        (call, headers) -> {
                          authority.set(call.getAuthority());
                          return ServerCalls.asyncUnaryCall(list).startCall(call, headers);
                        })
                    .build())
            .build()
            .start();
    AutoCloseable stop = () -> server.shutdownNow().awaitTermination(60, SECONDS);
    closing(stop);
  }
}
