# A server, a broker and two workers. docs/cluster.md says which image, secret and label they need.
apiVersion: v1
kind: ConfigMap
metadata:
  name: entail-broker
data:
  nats.conf: |
    jetstream {}
    authorization { user: entail, password: $QUOTED_PASSWORD }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: entail-broker
spec:
  selector:
    matchLabels: {app: entail-broker}
  # Two brokers that know nothing of each other would split the workers.
  strategy: {type: Recreate}
  template:
    metadata:
      labels: {app: entail-broker}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: broker
          image: nats:2.10-alpine
          args: [--config, /etc/entail/nats.conf]
          env:
            - name: NATS_PASSWORD
              valueFrom:
                secretKeyRef: {name: entail-nats, key: password}
            # NATS parses the value, and without the inner quotes may take it for a number.
            - name: QUOTED_PASSWORD
              value: '"$(NATS_PASSWORD)"'
          readinessProbe:
            tcpSocket: {port: 4222}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: settings, mountPath: /etc/entail}
      volumes:
        - name: settings
          configMap: {name: entail-broker}
---
apiVersion: v1
kind: Service
metadata:
  name: entail-broker
spec:
  selector: {app: entail-broker}
  ports:
    - port: 4222
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: entail-data
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: entail-server
spec:
  selector:
    matchLabels: {app: entail-server}
  # The database takes one server at a time.
  strategy: {type: Recreate}
  template:
    metadata:
      labels: {app: entail-server}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        # Otherwise each start would open every file to the group.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      # The volume's top belongs to root, so the data goes into a folder that the server can close.
      initContainers:
        - name: private-folder
          image: entail
          imagePullPolicy: IfNotPresent
          command:
            - sh
            - -ec
            - |
              mkdir -p -m 700 /data/private
              find /data -maxdepth 1 -type f -name 'entail.*' -exec mv -n -t /data/private {} +
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: data, mountPath: /data}
      containers:
        - name: server
          image: entail
          imagePullPolicy: IfNotPresent
          env:
            - name: NATS_PASSWORD
              valueFrom:
                secretKeyRef: {name: entail-nats, key: password}
            - name: ENTAIL_NATS
              value: nats://entail:$(NATS_PASSWORD)@entail-broker
            - name: ENTAIL_DATA
              value: /data/private
            # Wherever the ingress's pods may be. Narrow it to your cluster's network of pods.
            - name: ENTAIL_TRUSTED_PROXY
              value: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,100.64.0.0/10,fc00::/7
          # Not /readyz: a full disk or queue would take the only server away, and all links with it.
          readinessProbe:
            httpGet: {path: /healthz, port: 8080}
          resources:
            requests: {cpu: 250m, memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: data, mountPath: /data}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: entail-data}
---
# Whoever connects directly can read /metrics and name any address as its client's.
# So only the namespaces of the ingress and of Prometheus may.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: entail-server
spec:
  podSelector:
    matchLabels: {app: entail-server}
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {entail-access: "true"}
      ports:
        - port: 8080
---
# Publish it through an ingress: /metrics is refused to whoever comes through a proxy.
apiVersion: v1
kind: Service
metadata:
  name: entail
spec:
  selector: {app: entail-server}
  ports:
    - {port: 80, targetPort: 8080}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: entail-worker
spec:
  replicas: 2
  selector:
    matchLabels: {app: entail-worker}
  template:
    metadata:
      labels: {app: entail-worker}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: entail
          imagePullPolicy: IfNotPresent
          args: [worker, --workers, "1"]
          env:
            - name: NATS_PASSWORD
              valueFrom:
                secretKeyRef: {name: entail-nats, key: password}
            - name: ENTAIL_NATS
              value: nats://entail:$(NATS_PASSWORD)@entail-broker
          # Its slot and the extra one may each use 2 GiB.
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 4608Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
