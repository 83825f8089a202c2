# A server, a broker and two workers. docs/cluster.md says which image and secret they need.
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
          args: [--jetstream, --user, entail, --pass, $(NATS_PASSWORD)]
          env:
            - name: NATS_PASSWORD
              valueFrom:
                secretKeyRef: {name: entail-nats, key: password}
          readinessProbe:
            tcpSocket: {port: 4222}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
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
        seccompProfile: {type: RuntimeDefault}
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
