package io.npukit.testkit.kubelet;

import static io.grpc.MethodDescriptor.MethodType.UNARY;

import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The kubelet's {@code Register} call. Thread-safe. */
final class RegistrationService {
  /** How the stand-in dials a plugin. */
  record Dialling(Path folder, String authority, boolean afterReturning, Duration patience) {}

  private final Dialling dialling;
  private final Network network;
  private final Plugins plugins;
  private final Runnable afterList;
  private volatile @Nullable String refusal;
  private volatile boolean ignoring;

  RegistrationService(Dialling dialling, Network network, Plugins plugins, Runnable afterList) {
    this.dialling = dialling;
    this.network = network;
    this.plugins = plugins;
    this.afterList = afterList;
  }

  void behave(@Nullable String refusal, boolean ignoring) {
    this.refusal = refusal;
    this.ignoring = ignoring;
  }

  /** Returns the service for one run of the kubelet. */
  ServerServiceDefinition definition() {
    int run = plugins.run();
    return ServerServiceDefinition.builder("v1beta1.Registration")
        .addMethod(
            Network.method(UNARY, "v1beta1.Registration/Register"),
            (call, headers) ->
                ServerCalls.<byte[], byte[]>asyncUnaryCall(
                        (request, answer) ->
                            register(run, decode(request, call.getAuthority()), answer))
                    .startCall(call, headers))
        .build();
  }

  private static Registration decode(byte[] bytes, @Nullable String authority) {
    long arrival = System.nanoTime();
    Fields request = new Fields(bytes);
    return new Registration(
        request.string(1),
        request.string(2),
        request.string(3),
        PluginClient.decodeOptions(request.message(4)),
        Objects.requireNonNullElse(authority, ""),
        Optional.empty(),
        arrival);
  }

  private void register(int run, Registration request, StreamObserver<byte[]> answer) {
    Optional<String> objection = objection(request);
    if (objection.isPresent()) {
      refuse(request, objection.get(), answer);
    } else if (ignoring) {
      accept(request, answer);
    } else if (dialling.afterReturning()) {
      accept(request, answer);
      plugins.connect(run, request.resourceName(), dial(request), afterList);
    } else {
      PluginClient client = dial(request);
      try {
        client.fetchOptions();
      } catch (AdmissionException e) {
        client.hangUp();
        refuse(request, "failed to get device plugin options: " + e.getMessage(), answer);
        return;
      }
      plugins.record(request);
      plugins.connect(run, request.resourceName(), client, afterList);
      reply(answer);
    }
  }

  private Optional<String> objection(Registration request) {
    String resource = request.resourceName();
    if (!request.version().equals("v1beta1")) {
      return Optional.of("unsupported version \"" + request.version() + "\"");
    }
    if (!resource.matches("[a-z0-9]([-a-z0-9.]*[a-z0-9])?/[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?")
        || resource.contains("kubernetes.io/")) {
      return Optional.of("invalid resource name \"" + resource + "\"");
    }
    // Stricter than a kubelet, so that a test never dials outside its own folder.
    if (!request.endpoint().matches("[^/\\x00]+")) {
      return Optional.of("the endpoint \"" + request.endpoint() + "\" is not a file name");
    }
    return Optional.ofNullable(refusal);
  }

  private PluginClient dial(Registration request) {
    return new PluginClient(
        network.dial(dialling.folder().resolve(request.endpoint()), dialling.authority()),
        request.options(),
        dialling.patience());
  }

  private void accept(Registration request, StreamObserver<byte[]> answer) {
    plugins.record(request);
    reply(answer);
  }

  private void refuse(Registration request, String reason, StreamObserver<byte[]> answer) {
    plugins.record(request.refused(reason));
    answer.onError(Status.UNKNOWN.withDescription(reason).asException());
  }

  private static void reply(StreamObserver<byte[]> answer) {
    answer.onNext(new byte[0]);
    answer.onCompleted();
  }
}
