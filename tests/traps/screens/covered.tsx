import { CoveredCounter } from '@/kit/cover';

export default function CoveredTrap() {
  return <CoveredCounter cover={{ backgroundColor: 'rgba(0, 0, 0, 0.3)' }} />;
}
