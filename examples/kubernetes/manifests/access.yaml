# All that Camel's cluster service needs: to see which pods are ready, and to hold one lease for each part.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: shop-cdc
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: shop-cdc
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: shop-cdc
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: shop-cdc
subjects:
  - kind: ServiceAccount
    name: shop-cdc
