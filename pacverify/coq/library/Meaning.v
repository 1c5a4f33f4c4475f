(** The words in which claims are stated. To trust a statement, read it and this file.

    Coq's functions are total: [ln (-1)] and [1 / 0] are both 0. So a statement also says, in so many
    words, that each logarithm, root and quotient in it is defined. *)

From Coq Require Export Reals.
Open Scope R_scope.

(** The kl divergence of two coins, where [0 * ln _] is 0. It is +oo unless [kl_finite]. *)
Definition kl (q p : R) : R := q * ln (q / p) + (1 - q) * ln ((1 - q) / (1 - p)).
Definition kl_finite (q p : R) : Prop := (0 < p \/ q = 0) /\ (p < 1 \/ q = 1).

(** A real power of [x >= 0], with 0^0 = 1. *)
Definition power (x y : R) : R :=
  if Rlt_dec 0 x then exp (y * ln x) else if Req_EM_T y 0 then 1 else 0.

(** Where a variable goes. [Around a] includes the point, and [Beside a] leaves it out. *)
Inductive place :=
  Around (a : R) | Beside (a : R) | Above (a : R) | Below (a : R) | Infinity | MinusInfinity.

Definition close (p : place) (d x : R) : Prop :=
  match p with
  | Around a => a - d < x < a + d
  | Beside a => a - d < x < a + d /\ x <> a
  | Above a => a < x < a + d
  | Below a => a - d < x < a
  | Infinity => / d < x
  | MinusInfinity => x < - / d
  end.

(** [P] holds everywhere close enough to the place. *)
Definition near (p : place) (P : R -> Prop) : Prop :=
  exists d, 0 < d /\ forall x, close p d x -> P x.

(** [f x] goes to [q] as [x] goes to [p]. A finite limit [l] is written [Around l]. *)
Definition tends (f : R -> R) (p q : place) : Prop :=
  forall e, 0 < e -> near p (fun x => close q e (f x)).

(** The derivative of [f] at [x] is [d]. *)
Notation derivative f x d := (derivable_pt_lim f x d).

(** The same for the derivative of order [n]. *)
Fixpoint nth_derivative (n : nat) (f : R -> R) (x d : R) : Prop :=
  match n with
  | O => f x = d
  | S k => exists f', near (Around x) (fun t => derivative f t (f' t)) /\ nth_derivative k f' x d
  end.
